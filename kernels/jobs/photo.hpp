#pragma once

#include <cstdint>

#include "kernels/jobs/cliques.hpp"
#include "kernels/jobs/matrix_table.hpp"
#include "kernels/jobs/parameters.hpp"
#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// The layout of independent planes of pixels. Column x is in phase x % 4 of cell x / 4, and each
/// phase of a row is contiguous, so that neighbouring lanes hold pixels that share no clique.
/// The padding is zero and is never written; it spares the kernels their bounds checks.
struct PhotoGrid {
  static constexpr int kPhases = clique::kSide;
  static constexpr int kTileCells = kMaxLanes;  ///< The width of a tile, and of the padding.

  int width;
  int height;
  int planes;

  [[nodiscard]] HB_SHARED_INLINE int cells() const { return ceil_div(width, kPhases); }
  [[nodiscard]] HB_SHARED_INLINE int phase_stride() const { return cells() + kTileCells; }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t index(int plane, int row, int phase, int cell) const {
    const std::int64_t line = std::int64_t{plane} * height + row;
    return (line * kPhases + phase) * phase_stride() + kTileCells + cell;
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t index(int plane, int row, int column) const {
    return index(plane, row, column % kPhases, column / kPhases);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t size() const { return index(planes, 0, 0, 0); }

  /// The number by which a pixel draws its random numbers.
  [[nodiscard]] HB_SHARED_INLINE std::uint32_t site(int row, int phase, int cell) const {
    return (static_cast<std::uint32_t>(row) * kPhases + phase) * cells() + cell;
  }
};

/// Cuts every plane of a grid into tiles of 16 cells by `Rows` rows, moved up and left by a shift.
template <int Rows>
struct Tiling {
  static constexpr int kRows = Rows;

  struct Corner {
    int plane;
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
    return std::int64_t{grid.planes} * down(grid) * across(grid);
  }
  [[nodiscard]] HB_SHARED_INLINE Corner corner(const PhotoGrid& grid, int tile) const {
    const int band = tile / across(grid);
    return {band / down(grid), band % down(grid) * Rows - shift_rows,
            tile % across(grid) * PhotoGrid::kTileCells - shift_cells};
  }
};

/// Where a picture lies in a grid that has a plane for each channel of each chain.
///
/// The prior is learned inside a fixed frame and misbehaves at a free edge. So the picture is set
/// in a margin: three pixels with no data, and round them the frame, which continues the picture.
struct PhotoPlacement {
  static constexpr int kMargin = 2 * clique::kReach;

  int column_step;  ///< In the picture's values, from one column of the grid to the next.
  int row_step;
  int stored_channels;
  int channels;  ///< The first so many are sampled, and the rest repeat them.
  float black;   ///< The field's 0, in the picture's units.
  float unit;    ///< The field's 1.
  float least;   ///< The field sees values beyond these as these.
  float greatest;

  template <class Lanes>
  [[nodiscard]] HB_SHARED_INLINE Lanes index(Lanes x, int y, int channel) const {
    return x * column_step + (y * row_step + channel);
  }
  template <class Lanes>
  [[nodiscard]] HB_SHARED_INLINE Lanes to_field(Lanes value) const {
    return (value - black) * (1 / unit);
  }
};

/// Lays a picture out as the data of a field, with NaN in the margin, and sets the pixels near it.
struct StartPhoto {
  static constexpr const char* kName = "photo start";
  using Tiles = Tiling<8>;

  PhotoGrid grid;
  PhotoPlacement placement;
  const float* picture;
  const float* held;  ///< Null, or not zero for the values that are to stay as they are.
  const Parameter* noise;
  float* pixels;
  float* data;

  /// Of the picture, as it lies in the grid.
  [[nodiscard]] HB_SHARED_INLINE int width() const {
    return grid.width - 2 * PhotoPlacement::kMargin;
  }
  [[nodiscard]] HB_SHARED_INLINE int height() const {
    return grid.height - 2 * PhotoPlacement::kMargin;
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return Tiles{}.tiles(grid); }
};

/// Draws the label of every clique given the pixels. A label is stored at its top left pixel.
struct DrawLabels {
  static constexpr const char* kName = "clique labels";
  using Tiles = Tiling<8>;

  PhotoGrid grid;
  const float* pixels;
  std::uint32_t* labels;
  Clock clock;
  clique::Mixture mixture;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return Tiles{}.tiles(grid); }
};

/// Running means and sums of squared deviations, by Welford's method. A sweep has weight 1.
struct Moments {
  float* mean = nullptr;  ///< Null when the sweep is not observed.
  float* squares = nullptr;
  float weight = 0;  ///< 1 / the number of sweeps in `mean`, this one included.
};

/// Redraws the pixels given the labels. The first three rows and columns of each tile stay fixed,
/// which makes the tiles independent; the caller shifts the tiling from one sweep to the next.
/// The outer three pixels of a plane, its frame, never move, so every other has all 16 cliques.
struct DrawPixels {
  static constexpr const char* kName = "pixels";
  static constexpr float kResidualUnit = 0x1p-8F;
  using Tiles = Tiling<32>;

  PhotoGrid grid;
  Tiles tiling;
  int passes;        ///< How many times each pixel is redrawn.
  float relaxation;  ///< Adler's omega in (0, 2); 1 is plain Gibbs.
  float black;       ///< Data at or below `black` or at or above `white` are censored.
  float white;
  float* pixels;
  /// NaN where missing, and infinite where the pixel is known and stays as it is. A censored value
  /// is redrawn beyond its bound.
  float* data;
  const std::uint32_t* labels;
  const MatrixTable* precisions;  ///< kLowestScale A[c], over the pixels of a window.
  Parameter* noise;               ///< Log sigma for each plane; is given the squared residuals.
  Moments moments;
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return tiling.tiles(grid); }
};

}  // namespace heatbath
