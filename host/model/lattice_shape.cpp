#include "host/model/lattice_shape.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

void check_lengths(std::span<const std::int64_t> lengths) {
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
}

}  // namespace

LatticeShape::LatticeShape(std::span<const std::int64_t> lengths, bool periodic, bool diagonals)
    : axes_(static_cast<int>(lengths.size())), periodic_(periodic), diagonals_(diagonals) {
  check_lengths(lengths);
  std::ranges::copy(lengths, lengths_.begin());
  // In base 3 with the digits -1, 0 and 1, the positive numbers are the forward steps.
  for (int number = 1; number <= 13; ++number) {
    const Point step{(number + 13) / 9 - 1, (number + 13) / 3 % 3 - 1, (number + 13) % 3 - 1};
    bool is_bond = diagonals || std::abs(step[0]) + std::abs(step[1]) + std::abs(step[2]) == 1;
    for (int axis = 0; axis < 3; ++axis) is_bond &= step[axis] == 0 || lengths_[axis] > 1;
    if (is_bond) steps_.push_back(step);
  }
  if (steps_.empty()) steps_.push_back({1, 0, 0});  // A single site is an open line.
  for (const Point& step : std::vector(steps_)) steps_.push_back({-step[0], -step[1], -step[2]});
}

std::int64_t LatticeShape::bonds() const {
  std::int64_t both_ways = 0;
  for (const Point& step : steps_) {
    std::int64_t starts = 1;
    for (int axis = 0; axis < 3; ++axis) {
      starts *= lengths_[axis] - (wraps(axis) ? 0 : std::abs(step[axis]));
    }
    both_ways += starts;
  }
  return both_ways / 2;
}

Corner LatticeShape::corner(const std::function<std::uint8_t(const Point&)>& label_at) const {
  constexpr std::int64_t kLongestSide = 512;
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return lengths_[axis] > 1; });
  const auto [unseen, down, across] = axes;
  Corner corner{static_cast<int>(std::min(lengths_[across], kLongestSide)),
                static_cast<int>(std::min(lengths_[down], kLongestSide)),
                {}};
  for (Point at{}; at[down] < corner.height; ++at[down]) {
    for (at[across] = 0; at[across] < corner.width; ++at[across]) {
      corner.labels.push_back(label_at(at));
    }
  }
  return corner;
}

int LatticeShape::colour(const Point& at) const {
  int of_each_axis = 0;
  int checkerboard = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const bool on_seam = has_seam(axis) && at[axis] == lengths_[axis] - 1;
    const int own = on_seam ? 2 : static_cast<int>(at[axis] % 2);
    of_each_axis = 3 * of_each_axis + own;
    checkerboard ^= own;
  }
  return diagonals_ ? of_each_axis : checkerboard;
}

}  // namespace heatbath
