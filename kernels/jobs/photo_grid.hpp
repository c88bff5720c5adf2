#pragma once

#include <cstdint>

#include "kernels/jobs/cliques.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// The layout of planes of pixels, one for each channel of each chain. Column x is in phase x % 4
/// of cell x / 4, and each phase of a row is contiguous, so that neighbouring lanes hold pixels
/// that share no clique. The padding is zero and is never written; it spares the kernels their
/// bounds checks.
struct PhotoGrid {
  static constexpr int kPhases = clique::kSide;
  static constexpr int kTileCells = kMaxLanes;  ///< The width of a tile, and of the padding.

  int width;
  int height;
  int chains;
  int channels = 1;

  [[nodiscard]] HB_SHARED_INLINE int planes() const { return chains * channels; }
  [[nodiscard]] HB_SHARED_INLINE int plane(int chain, int channel) const {
    return channel * chains + chain;
  }
  [[nodiscard]] HB_SHARED_INLINE PhotoGrid one_channel() const { return {width, height, chains}; }
  [[nodiscard]] HB_SHARED_INLINE PhotoGrid one_chain() const {
    return {width, height, 1, channels};
  }

  [[nodiscard]] HB_SHARED_INLINE int cells() const { return ceil_div(width, kPhases); }
  [[nodiscard]] HB_SHARED_INLINE int phase_stride() const { return cells() + kTileCells; }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t index(int plane, int row, int phase, int cell) const {
    const std::int64_t line = std::int64_t{plane} * height + row;
    return (line * kPhases + phase) * phase_stride() + kTileCells + cell;
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t index(int plane, int row, int column) const {
    return index(plane, row, column % kPhases, column / kPhases);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t size() const { return index(planes(), 0, 0, 0); }
  /// From a site in channel 0 to the same in another.
  [[nodiscard]] HB_SHARED_INLINE std::int64_t channel_offset(int channel) const {
    return index(plane(0, channel), 0, 0) - index(0, 0, 0);
  }

  /// The number by which a pixel draws its random numbers.
  [[nodiscard]] HB_SHARED_INLINE std::uint32_t site(int row, int phase, int cell) const {
    return (static_cast<std::uint32_t>(row) * kPhases + phase) * cells() + cell;
  }
};

/// Cuts every chain of a grid into tiles of 16 cells by `Rows` rows, moved up and left by a shift.
template <int Rows>
struct Tiling {
  static constexpr int kRows = Rows;

  struct Corner {
    int chain;
    int row;
    int cell;
  };

  int shift_rows = 0;   ///< In [0, Rows).
  int shift_cells = 0;  ///< In [0, 16).

  [[nodiscard]] HB_SHARED_INLINE int across(const PhotoGrid& grid) const {
    return ceil_div(grid.cells() + shift_cells, PhotoGrid::kTileCells);
  }
  [[nodiscard]] HB_SHARED_INLINE int down(const PhotoGrid& grid) const {
    return ceil_div(grid.height + shift_rows, Rows);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles(const PhotoGrid& grid) const {
    return std::int64_t{grid.chains} * down(grid) * across(grid);
  }
  [[nodiscard]] HB_SHARED_INLINE Corner corner(const PhotoGrid& grid, int tile) const {
    const int band = tile / across(grid);
    return {band / down(grid), band % down(grid) * Rows - shift_rows,
            tile % across(grid) * PhotoGrid::kTileCells - shift_cells};
  }
};

}  // namespace heatbath
