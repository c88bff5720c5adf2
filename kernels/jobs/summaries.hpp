#pragma once

// Jobs that turn what the observers have gathered into pictures.

#include <array>
#include <cstdint>

#include "kernels/jobs/photo_grid.hpp"
#include "kernels/jobs/spins.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// Sums over the pixels, in multiples of `Pooling::unit`.
struct VarianceTotals {
  std::uint64_t posterior;
  std::uint64_t monte_carlo;
};

/// How each pixel's draws are grouped: every chain has two batches, of which the second may be
/// empty.
struct Pooling {
  int chains;
  std::array<int, 2> batch_sizes;
  float unit;  ///< A variance is counted up to 2^30 of these.
  VarianceTotals* totals;
};

/// Pools the chains into each pixel's posterior mean, and the variance of the truth about it.
struct SummarizePhoto {
  static constexpr const char* kName = "photo summary";
  using Tiles = Tiling<8>;

  PhotoGrid grid;
  int margin;          ///< So many pixels at each edge are left out.
  const float* means;  ///< [batch][grid]
  const float* squares;
  Pooling pooling;
  float* mean;  ///< Laid out by grid.one_chain().
  float* variance;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return Tiles{}.tiles(grid.one_chain());
  }
};

/// Writes, row by row, the probability that each site differs from the data.
struct SummarizeSpins {
  static constexpr const char* kName = "spin summary";
  static constexpr int kTileColumns = 2048;

  SpinGrid grid;
  BitCounters flip_counts;  ///< The first batch's chains, then the second's.
  Pooling pooling;
  float* flipped;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_row() const {
    return ceil_div(grid.width, kTileColumns);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{grid.height} * tiles_a_row();
  }
};

}  // namespace heatbath
