#include "host/model/ising_bonds.hpp"

#include <algorithm>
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

int axis_of(const Point& step) { return static_cast<int>(std::abs(step[1] + 2 * step[2])); }

}  // namespace

Bonds::Bonds(const LatticeShape& shape, const std::variant<Couplings, ArrayView>& couplings,
             std::uint64_t seed)
    : shape_(shape), seed_(seed) {
  if (const auto* array = std::get_if<ArrayView>(&couplings)) {
    values_ = couplings_of(shape, *array);
    survey();
  } else if (std::get<Couplings>(couplings) == Couplings::glass) {
    kind_ = Kind::signs;
    has_negative_ = true;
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
      has_negative_ |= coupling < 0;
      strength_ = std::max(strength_, std::abs(coupling));
      weakest = std::min(weakest, std::abs(coupling));
    }
  });
  if (has_negative_) kind_ = Kind::signs;
  if (weakest < strength_) kind_ = Kind::weights;
}

double Bonds::operator()(const Point& at, int axis) const {
  if (values_) return (*values_)(at, axis);
  if (kind_ == Kind::equal) return 1;
  for (auto block = std::ssize(glass_); 128 * block < shape_.sites() * shape_.axes(); ++block) {
    glass_.push_back(scalar::Random({seed_, 0}, Stream::lattice_bonds, 0, block)());
  }
  const std::uint64_t bond = shape_.index(at) * shape_.axes() + axis;
  return 1 - 2.0 * (glass_[bond / 128][bond / 32 % 4] >> bond % 32 & 1);
}

int Bonds::rows() const {
  if (kind_ == Kind::equal) return 0;
  return shape_.degree() * (kind_ == Kind::weights ? kSpinsAWord : 1);
}

/// Calls `visit(place, link, J)` for each bond, from both of its ends.
template <class Visit>
void Bonds::for_each_link(const LatticeLayout& layout, const Visit& visit) const {
  layout.for_each_site([&](const Point& at, const SitePlace& place) {
    for (int n = 0; n < shape_.degree(); ++n) {
      const Point& step = shape_.steps()[n];
      const auto other = shape_.neighbour(at, step);
      if (other) visit(place, n, (*this)(2 * n < shape_.degree() ? at : *other, axis_of(step)));
    }
  });
}

std::vector<std::uint32_t> Bonds::signs(const LatticeLayout& layout) const {
  std::vector<std::uint32_t> blocks(layout.blocks_size(rows()));
  for_each_link(layout, [&](const SitePlace& place, int n, double coupling) {
    const std::uint32_t bit = (coupling < 0 ? 1U : 0U) << place.slot;
    std::uint32_t* words = &blocks[place.in_blocks(shape_.degree(), n)];
    for (int lattice = 0; lattice < layout.width(); ++lattice) words[lattice] |= bit;
  });
  return blocks;
}

std::vector<float> Bonds::weights(const LatticeLayout& layout) const {
  std::vector<float> blocks(layout.blocks_size(rows()));
  for_each_link(layout, [&](const SitePlace& place, int n, double coupling) {
    std::fill_n(&blocks[place.in_blocks(rows(), place.slot * shape_.degree() + n)], layout.width(),
                static_cast<float>(coupling / strength_));
  });
  return blocks;
}

}  // namespace heatbath
