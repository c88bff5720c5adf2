#include "host/model/ising_bonds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "host/sampler/checks.hpp"
#include "kernels/jobs/ising.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath {
namespace {

SiteValues couplings_of(const LatticeShape& shape, const ArrayView& array) {
  const std::vector sites(shape.lengths().begin(), shape.lengths().begin() + shape.axes());
  std::vector axis_last = sites;
  axis_last.push_back(shape.axes());
  std::vector axis_first = sites;
  axis_first.insert(axis_first.begin(), shape.axes());
  const bool is_last = array.shape == axis_last || (shape.axes() == 1 && array.shape == sites);
  if (!is_last && array.shape != axis_first) {
    throw InputError(fmt::format(
        "the couplings must have the shape {}, with a bond along each axis for each site; not {}",
        fmt::join(axis_last, "x"), fmt::join(array.shape, "x")));
  }
  return {"couplings", array, shape.axes(), !is_last};
}

/// A random bit for each bond, 128 to a block. A process may have room for only its own part of a
/// lattice, so this keeps about as many blocks as `own_bonds` fill, and makes others again.
class Glass {
 public:
  Glass(std::uint64_t seed, std::int64_t bonds, std::int64_t own_bonds)
      : seed_(seed),
        place_bits_(static_cast<int>(std::bit_width<std::uint64_t>(own_bonds / 128))),
        kept_(std::min<std::size_t>(ceil_div(bonds, 128), std::size_t{1} << place_bits_)),
        numbers_(std::ssize(kept_) < ceil_div(bonds, 128) ? kept_.size() : 0) {
    for (std::size_t number = 0; number < kept_.size(); ++number) make(number, number);
  }

  bool is_negative(std::uint64_t bond) {
    const std::uint64_t number = bond / 128;
    std::size_t place = number;
    if (!numbers_.empty()) {
      // The high bits spread rows whose length is a power of two over all the places.
      place = (number ^ number >> place_bits_) & (kept_.size() - 1);
      if (numbers_[place] != number) make(place, number);
    }
    return (kept_[place][bond / 32 % 4] >> bond % 32 & 1) != 0;
  }

 private:
  /// Out of line, so that the look-up is inlined.
  [[gnu::noinline]] void make(std::size_t place, std::uint64_t number) {
    kept_[place] = scalar::Random({seed_, 0}, Stream::lattice_bonds, 0, number)();
    if (!numbers_.empty()) numbers_[place] = number;
  }

  std::uint64_t seed_;
  int place_bits_;
  std::vector<scalar::RandomWords> kept_;
  std::vector<std::uint64_t> numbers_;  ///< Of the blocks kept. Empty if those are all.
};

int axis_of(const Point& step) { return static_cast<int>(std::abs(step[1] + 2 * step[2])); }

/// Calls `visit(place, link, from, axis)` at both ends of each bond, which leads forwards from
/// `from`.
template <class Visit>
void for_each_link(const LatticeShape& shape, const LatticeLayout& layout, const Visit& visit) {
  const int forward = shape.degree() / 2;
  for (int n = 0; n < forward; ++n) {
    const auto along = [&]<int Axis>() {
      const std::int64_t last = shape.lengths()[Axis] - 1;
      const bool wraps = shape.wraps(Axis);
      layout.for_each_site([&](Point at, const SitePlace& place) {
        if (wraps || at[Axis] < last) visit(place, n, at, Axis);
        if (!wraps && at[Axis] == 0) return;
        at[Axis] = at[Axis] == 0 ? last : at[Axis] - 1;
        visit(place, n + forward, at, Axis);
      });
    };
    const int axis = axis_of(shape.steps()[n]);
    if (axis == 0) along.template operator()<0>();
    if (axis == 1) along.template operator()<1>();
    if (axis == 2) along.template operator()<2>();
  }
}

}  // namespace

Bonds::Bonds(const LatticeShape& shape, const std::variant<Couplings, ArrayView>& couplings,
             std::uint64_t seed)
    : shape_(shape), seed_(seed) {
  if (const auto* array = std::get_if<ArrayView>(&couplings)) {
    values_ = couplings_of(shape, *array);
    survey();
  } else if (std::get<Couplings>(couplings) == Couplings::glass) {
    kind_ = Kind::signs;
  }
}

void Bonds::survey() {
  double weakest = std::numeric_limits<double>::infinity();
  strength_ = 0;
  shape_.for_each_point([&](const Point& at) {
    for (const Point& step : std::span(shape_.steps()).first(shape_.degree() / 2)) {
      if (!shape_.neighbour(at, step)) continue;
      const double coupling = (*values_)(at, axis_of(step));
      if (std::isnan(coupling) || std::abs(coupling) > kLargestStrength) {
        require_between(fmt::format("the coupling at {} along axis {}", name_of(at, shape_.axes()),
                                    axis_of(step)),
                        coupling, -kLargestStrength, kLargestStrength);
      }
      if (coupling < 0) kind_ = Kind::signs;
      strength_ = std::max(strength_, std::abs(coupling));
      weakest = std::min(weakest, std::abs(coupling));
    }
  });
  if (weakest < strength_) kind_ = Kind::weights;
}

int Bonds::rows() const {
  if (kind_ == Kind::equal) return 0;
  return shape_.degree() * (kind_ == Kind::weights ? kSpinsAWord : 1);
}

std::vector<std::uint32_t> Bonds::signs(const LatticeLayout& layout) const {
  std::vector<std::uint32_t> blocks(layout.blocks_size(rows()));
  const auto fill = [&](const auto& is_negative) {
    for_each_link(shape_, layout, [&](const SitePlace& place, int n, const Point& from, int axis) {
      blocks[place.in_blocks(shape_.degree(), n)] |= std::uint32_t{is_negative(from, axis)}
                                                     << place.slot;
    });
  };
  if (values_) {
    fill([&](const Point& at, int axis) { return (*values_)(at, axis) < 0; });
  } else {
    Glass glass(seed_, shape_.sites() * shape_.axes(),
                kSpinsAWord * layout.blocks_size(shape_.axes()));
    fill([&](const Point& at, int axis) {
      return glass.is_negative(shape_.index(at) * shape_.axes() + axis);
    });
  }
  layout.copy_to_group(blocks);
  return blocks;
}

std::vector<float> Bonds::weights(const LatticeLayout& layout) const {
  std::vector<float> blocks(layout.blocks_size(rows()));
  for_each_link(shape_, layout, [&](const SitePlace& place, int n, const Point& from, int axis) {
    blocks[place.in_blocks(rows(), place.slot * shape_.degree() + n)] =
        static_cast<float>((*values_)(from, axis) / strength_);
  });
  layout.copy_to_group(blocks);
  return blocks;
}

}  // namespace heatbath
