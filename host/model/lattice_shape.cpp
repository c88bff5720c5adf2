#include "host/model/lattice_shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

/// A length and a stride.
using Axis = std::array<std::int64_t, 2>;

std::vector<Axis> bonded_axes(std::span<const std::int64_t> lengths) {
  double sites = 1;
  for (const std::int64_t length : lengths) sites *= static_cast<double>(length);
  const auto is_usable = [](std::int64_t length) {
    return length >= 1 && length <= LatticeShape::kMaxLength;
  };
  if (lengths.empty() || lengths.size() > 3 || !std::ranges::all_of(lengths, is_usable) ||
      sites > LatticeShape::kMaxSites) {
    throw InputError(fmt::format(
        "a shape has 1 to 3 axes, each from 1 to 2^30 long, and at most 2^40 sites; not '{}'",
        fmt::join(lengths, "x")));
  }
  std::vector<Axis> axes;
  std::int64_t stride = 1;
  for (auto length = lengths.rbegin(); length != lengths.rend(); stride *= *length++) {
    if (*length > 1) axes.push_back({*length, stride});
  }
  return axes;
}

}  // namespace

LatticeShape::LatticeShape(std::span<const std::int64_t> lengths, bool periodic) {
  std::vector<Axis> axes = bonded_axes(lengths);
  const auto dimensions = static_cast<int>(axes.size());
  axes.resize(3, {1, 0});
  std::sort(axes.begin(), axes.begin() + dimensions);
  std::int64_t least_work = std::numeric_limits<std::int64_t>::max();
  do {
    // A single site is an open line of one.
    const LatticeGrid grid{std::max(dimensions, 1), static_cast<int>(axes[1][0]),
                           static_cast<int>(axes[2][0]), static_cast<int>(axes[0][0]),
                           periodic && dimensions > 0};
    const auto work = std::int64_t{grid.layers()} * grid.y * ceil_div(grid.half_row(), kMaxLanes);
    if (work < least_work) {
      least_work = work;
      grid_ = grid;
      strides_ = {axes[0][1], axes[1][1], axes[2][1]};
    }
  } while (std::next_permutation(axes.begin(), axes.begin() + dimensions));
}

std::int64_t LatticeShape::bonds() const {
  std::int64_t count = 0;
  for (const int length : {grid_.x, grid_.y, grid_.z}) {
    count += grid_.periodic && length > 1 ? sites() : sites() - sites() / length;
  }
  return count;
}

std::vector<std::int8_t> LatticeShape::unpack(std::span<const std::uint32_t> words) const {
  std::vector<std::int8_t> spins(sites());
  for (int z = 0; z < grid_.z; ++z) {
    const int bit = z / grid_.layers();
    for (int y = 0; y < grid_.y; ++y) {
      const std::uint32_t* row = &words[grid_.row(z % grid_.layers(), y)];
      for (int x = 0; x < grid_.x; ++x) {
        spins[z * strides_[0] + x * strides_[1] + y * strides_[2]] =
            (row[grid_.column(x)] >> bit & 1) != 0 ? 1 : -1;
      }
    }
  }
  return spins;
}

}  // namespace heatbath
