#pragma once

// Given the labels the pixels are a Gaussian field. This is one pixel's normal conditional in it.

#include <array>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

/// A pixel's row of a precision matrix: [3 + down][3 + right].
inline constexpr int kStencilSpan = 2 * clique::kReach + 1;
using PixelStencil = std::array<std::array<Float, kStencilSpan>, kStencilSpan>;

/// Sums the pixel's rows of the precision matrices of its 16 cliques. No label is read from more
/// than `rows_above` up, and entries that need one are then anything.
HB_INLINE PixelStencil prior_stencil(const DrawPixels& job, const GridTile& tile, TileSite site,
                                     int rows_above = clique::kReach) {
  PixelStencil sums{};
  HB_UNROLL
  for (int place = 0; place < clique::kPixels; ++place) {
    const int up = place / clique::kSide;
    const int left = place % clique::kSide;
    const std::uint32_t* label = tile.at(job.labels, site.moved(up > rows_above ? 0 : -up, -left));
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
  return sums;
}

class PixelConditional {
 public:
  PixelConditional() = default;

  /// Adds the data's terms to the prior's.
  HB_INLINE PixelConditional(const DrawPixels& job, const GridTile& tile, TileSite site,
                             PixelStencil sums) {
    const Evidence& evidence = job.evidence;
    const Float precision = load(tile.at(evidence.precision, site));
    pull_ = load(tile.at(evidence.pull, site));
    if (evidence.couplings != nullptr) {
      HB_UNROLL
      for (int i = 0; i < Evidence::kWindow; ++i) {
        if (i == Evidence::kCentre) continue;
        sums[clique::kReach - 1 + i / 3][clique::kReach - 1 + i % 3] +=
            load(tile.at(evidence.coupling(job.grid, i), site));
      }
    }
    sums[clique::kReach][clique::kReach] += max(precision, 0);
    precisions_ = sums;
    gain_ = precision < 0 ? Float{} : job.relaxation / sums[clique::kReach][clique::kReach];
    spread_ = sqrt((2 - job.relaxation) * gain_);
  }

  /// The part of the log density's gradient that is not from the pixel's own row. `pixel(down,
  /// right)` gives the present values around the site.
  template <class Pixels>
  [[nodiscard]] HB_INLINE Float gradient_off_row(const Pixels& pixel) const {
    Float gradient = pull_;
    HB_UNROLL
    for (int down = -clique::kReach; down <= clique::kReach; ++down) {
      if (down != 0) gradient -= along_row(pixel, down);
    }
    return gradient;
  }

  /// Adler's over-relaxed draw: x + omega (mean - x) + sqrt(omega (2 - omega) variance) normal.
  template <class Pixels>
  [[nodiscard]] HB_INLINE Float draw(const Pixels& pixel, Float off_row, Float normal) const {
    return fma(gain_, off_row - along_row(pixel, 0), fma(spread_, normal, pixel(0, 0)));
  }

 private:
  template <class Pixels>
  [[nodiscard]] HB_INLINE Float along_row(const Pixels& pixel, int down) const {
    Float sum{};
    HB_UNROLL
    for (int right = -clique::kReach; right <= clique::kReach; ++right) {
      sum =
          fma(precisions_[clique::kReach + down][clique::kReach + right], pixel(down, right), sum);
    }
    return sum;
  }

  PixelStencil precisions_;
  Float pull_;
  Float gain_;
  Float spread_;
};

}  // namespace heatbath::HB_LANES
