#pragma once

// The jobs that sample a photograph under the clique prior.

#include <cstdint>

#include "kernels/jobs/cliques.hpp"
#include "kernels/jobs/links.hpp"
#include "kernels/jobs/matrix_table.hpp"
#include "kernels/jobs/photo_grid.hpp"
#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// One class of the cliques, whose labels are to be drawn given the pixels and the other labels. A
/// label is stored at its top left pixel. Where it is 0, there is no clique or no label yet.
struct CliqueClass {
  using Tiles = Tiling<16>;

  PhotoGrid grid;
  int parities;  ///< Bit 0 is that of the cliques' columns, and bit 1 that of their rows.
  const float* pixels;
  std::uint32_t* labels;
  const clique::Forms* forms;  ///< Luma's and, in colour, then chroma's.
  const link::Table* links;
  const float* weights;  ///< By clique::weight_place() or clique::colour_weight_place().
  Clock clock;
};

struct DrawLabels {
  static constexpr const char* kName = "clique labels";

  CliqueClass cliques;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return CliqueClass::Tiles{}.tiles(cliques.grid);
  }
};

/// The same for luma and two channels of chroma, whose windows share a component. Chroma has
/// matrices and a scale of its own, and its labels are in channel 1.
struct DrawColourLabels {
  static constexpr const char* kName = "colour labels";

  CliqueClass cliques;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return CliqueClass::Tiles{}.tiles(cliques.grid);
  }
};

/// What the data say of one channel's pixels x, as the factor exp(pull' x - x' Q x / 2).
struct Evidence {
  static constexpr int kWindow = 9;  ///< A row of Q reaches over 3 x 3 pixels.
  static constexpr int kCentre = kWindow / 2;

  float* pull = nullptr;
  float* precision = nullptr;  ///< Q's diagonal; negative for a pixel that is known and stays.
  float* couplings = nullptr;  ///< The rest of the window, a grid each. Null if Q is diagonal.

  [[nodiscard]] HB_SHARED_INLINE float* coupling(const PhotoGrid& grid, int place) const {
    return couplings + grid.one_channel().size() * (place < kCentre ? place : place - 1);
  }
};

/// Running means and sums of squared deviations, by Welford's method. A sweep has weight 1.
struct Moments {
  float* mean = nullptr;  ///< Null when the sweep is not observed.
  float* squares = nullptr;
  float weight = 0;  ///< 1 / the number of sweeps in `mean`, this one included.
};

/// Redraws one channel's pixels given the labels. The first three rows and columns of each tile
/// stay fixed, which makes the tiles independent; the caller shifts the tiling from one sweep to
/// the next. The outer three pixels of a plane, its frame, never move, so every other has all 16
/// cliques.
struct DrawPixels {
  static constexpr const char* kName = "pixels";
  using Tiles = Tiling<32>;

  PhotoGrid grid;
  int channel;  ///< The arrays below are those of this channel.
  Tiles tiling;
  int passes;        ///< How many times each pixel is redrawn.
  float relaxation;  ///< Adler's omega in (0, 2); 1 is plain Gibbs.
  float* pixels;
  Evidence evidence;
  const std::uint32_t* labels;
  const MatrixTable* precisions;  ///< kLowestScale A[c], over the pixels of a window.
  Moments moments;
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return tiling.tiles(grid); }
};

}  // namespace heatbath
