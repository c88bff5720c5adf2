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

/// A random bit for each bond, 128 to a block. It keeps about as many blocks as the bonds that it
/// will be asked for would fill, and makes others again.
class Glass {
 public:
  Glass(std::uint64_t seed, std::uint64_t bonds_wanted)
      : seed_(seed),
        place_bits_(static_cast<int>(std::bit_width(bonds_wanted / kBlockBonds))),
        kept_(std::size_t{1} << place_bits_) {}

  /// Calls `visit(i, is_negative)` for so many bonds, `step` apart.
  void along(std::uint64_t bond, std::uint64_t step, int count, const auto& visit) {
    for (int i = 0; i < count;) {
      const std::uint64_t number = bond / kBlockBonds;
      const scalar::RandomWords bits = block(number);
      for (; i < count && bond / kBlockBonds == number; bond += step) {
        visit(i++, bits[bond / 32 % 4] >> bond % 32 & 1);
      }
    }
  }

 private:
  static constexpr std::uint64_t kBlockBonds = 128;

  struct Block {
    std::uint64_t number = std::numeric_limits<std::uint64_t>::max();
    scalar::RandomWords bits{};
  };

  const scalar::RandomWords& block(std::uint64_t number) {
    // The high bits spread rows whose length is a power of two over all the places.
    Block& kept = kept_[(number ^ number >> place_bits_) & (kept_.size() - 1)];
    if (kept.number != number) {
      kept = {number, scalar::Random({seed_, 0}, Stream::lattice_bonds, 0, number)()};
    }
    return kept.bits;
  }

  std::uint64_t seed_;
  int place_bits_;
  std::vector<Block> kept_;
};

int axis_of(const Point& step) { return static_cast<int>(std::abs(step[1] + 2 * step[2])); }

/// Calls `visit(run, link, from, axis)` for each link of each run. The first site's bond leads
/// forwards along the axis from `from`.
void for_each_link(const LatticeShape& shape, const LatticeLayout& layout, const IndexRange& strips,
                   const auto& visit) {
  layout.for_each_run(strips, [&](const SiteRun& run) {
    for (int link = 0; link < shape.degree(); ++link) {
      const Point& step = shape.steps()[link];
      const auto other = shape.neighbour(run.first, step);
      if (other) visit(run, link, link < shape.degree() / 2 ? run.first : *other, axis_of(step));
    }
  });
}

}  // namespace

Bonds::Bonds(const LatticeShape& shape, const std::variant<Couplings, ArrayView>& couplings,
             std::uint64_t seed, int threads)
    : shape_(shape), seed_(seed), threads_(threads) {
  if (const auto* array = std::get_if<ArrayView>(&couplings)) {
    values_ = couplings_of(shape, *array);
    survey();
  } else if (std::get<Couplings>(couplings) == Couplings::glass) {
    kind_ = Kind::signs;
  }
}

void Bonds::survey() {
  double weakest = std::numeric_limits<double>::infinity();
  bool has_negative = false;
  strength_ = 0;
  const int across = shape_.fastest_axis();
  const std::int64_t length = shape_.lengths()[across];
  for (std::int64_t site = 0; site < shape_.sites(); site += length) {
    const Point row = shape_.point(site);
    for (const Point& step : std::span(shape_.steps()).first(shape_.degree() / 2)) {
      if (!shape_.neighbour(row, step)) continue;
      const int axis = axis_of(step);
      const auto bonds =
          static_cast<int>(axis == across && !shape_.wraps(axis) ? length - 1 : length);
      values_->along(row, axis, across, 1, bonds, [&](int i, double coupling) {
        if (std::isnan(coupling) || std::abs(coupling) > kLargestStrength) {
          check_coupling(shape_.point(site + i), axis);
        }
        has_negative |= coupling < 0;
        strength_ = std::max(strength_, std::abs(coupling));
        weakest = std::min(weakest, std::abs(coupling));
      });
    }
  }
  if (has_negative) kind_ = Kind::signs;
  if (weakest < strength_) kind_ = Kind::weights;
}

void Bonds::check_coupling(const Point& at, int axis) const {
  require_between(fmt::format("the coupling at {} along axis {}", name_of(at, shape_.axes()), axis),
                  (*values_)(at, axis), -kLargestStrength, kLargestStrength);
}

int Bonds::rows() const {
  if (kind_ == Kind::equal) return 0;
  return shape_.degree() * (kind_ == Kind::weights ? kSpinsAWord : 1);
}

void Bonds::lay_out(const LatticeLayout& layout, std::span<std::uint32_t> signs) const {
  const int degree = shape_.degree();
  const int axes = shape_.axes();
  layout.share_strips(threads_, [&](const IndexRange& strips) {
    Glass glass(seed_, values_ ? 0 : layout.sites_in(strips) * axes);
    for_each_link(shape_, layout, strips,
                  [&](const SiteRun run, int link, const Point& from, int axis) {
                    const auto set = [&](int i, std::uint32_t is_negative) {
                      signs[run.in_blocks(i, degree, link)] |= is_negative << run.slot;
                    };
                    if (values_) {
                      return values_->along(from, axis, run.axis, 2, run.sites,
                                            [&](int i, double coupling) { set(i, coupling < 0); });
                    }
                    const std::int64_t step = shape_.index(run.point(1)) - shape_.index(run.first);
                    glass.along(shape_.index(from) * axes + axis, step * axes, run.sites, set);
                  });
  });
  layout.copy_to_group(signs);
}

void Bonds::lay_out(const LatticeLayout& layout, std::span<float> weights) const {
  const int degree = shape_.degree();
  layout.share_strips(threads_, [&](const IndexRange& strips) {
    for_each_link(shape_, layout, strips,
                  [&](const SiteRun run, int link, const Point& from, int axis) {
                    values_->along(from, axis, run.axis, 2, run.sites, [&](int i, double coupling) {
                      weights[run.in_blocks(i, degree * kSpinsAWord, run.slot * degree + link)] =
                          static_cast<float>(coupling / strength_);
                    });
                  });
  });
  layout.copy_to_group(weights);
}

}  // namespace heatbath
