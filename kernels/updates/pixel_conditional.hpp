#pragma once

// Given the labels the pixels are a Gaussian field. This is one pixel's normal conditional in it.

#include <array>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

class PixelConditional {
 public:
  PixelConditional() = default;

  /// Sums the pixel's rows of the precision matrices of its 16 cliques, and of the data.
  HB_INLINE PixelConditional(const DrawPixels& job, const GridTile& tile, TileSite site) {
    Stencil sums{};
    HB_UNROLL
    for (int place = 0; place < clique::kPixels; ++place) {
      const int up = place / clique::kSide;
      const int left = place % clique::kSide;
      const std::uint32_t* label = tile.at(job.labels, site.moved(-up, -left));
      const Float scale = as_float(load(label) & clique::kScaleMask);
      HB_UNROLL
      for (int row = 0; row < clique::kSide; ++row) {
        const auto entries = look_up(*job.precisions, label, place, row * clique::kSide);
        HB_UNROLL
        for (int column = 0; column < clique::kSide; ++column) {
          Float& sum = sums[clique::kReach - up + row][clique::kReach - left + column];
          sum = fma(scale, entries[column], sum);
        }
      }
    }
    const Evidence& evidence = job.evidence;
    if (evidence.couplings != nullptr) {
      HB_UNROLL
      for (int i = 0; i < Evidence::kWindow; ++i) {
        if (i == Evidence::kCentre) continue;
        sums[clique::kReach - 1 + i / 3][clique::kReach - 1 + i % 3] +=
            load(tile.at(evidence.coupling(job.grid, i), site));
      }
    }
    const Float precision = load(tile.at(evidence.precision, site));
    sums[clique::kReach][clique::kReach] += max(precision, 0);
    precisions_ = sums;
    pull_ = load(tile.at(evidence.pull, site));
    gain_ = precision < 0 ? Float{} : job.relaxation / sums[clique::kReach][clique::kReach];
    spread_ = sqrt((2 - job.relaxation) * gain_);
  }

  /// Adler's over-relaxed draw: x + omega (mean - x) + sqrt(omega (2 - omega) variance) normal.
  /// `pixel(down, right)` gives the present values around the site.
  template <class Pixels>
  [[nodiscard]] HB_INLINE Float draw(const Pixels& pixel, Float normal) const {
    Float gradient = pull_;
    HB_UNROLL
    for (int row = 0; row < kSpan; ++row) {
      Float sum{};
      HB_UNROLL
      for (int column = 0; column < kSpan; ++column) {
        sum = fma(precisions_[row][column], pixel(row - clique::kReach, column - clique::kReach),
                  sum);
      }
      gradient -= sum;
    }
    return fma(gain_, gradient, fma(spread_, normal, pixel(0, 0)));
  }

 private:
  static constexpr int kSpan = 2 * clique::kReach + 1;
  using Stencil = std::array<std::array<Float, kSpan>, kSpan>;

  Stencil precisions_;  ///< The pixel's row of the field's precision matrix.
  Float pull_;
  Float gain_;
  Float spread_;
};

}  // namespace heatbath::HB_LANES
