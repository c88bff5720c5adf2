#pragma once

#include <array>

#include "kernels/updates/pixel_conditional.hpp"

namespace heatbath::HB_LANES {

/// The prior's stencils of a tile's free pixels, in half the room: the matrix is symmetric, so each
/// pair of pixels has one entry. It is kept at the top left corner of the box round the two, which
/// for a free pixel is inside the tile. Only teams of single lanes use it.
class PixelPairs {
 public:
  template <class Team>
  HB_INLINE void fill(const DrawPixels& job, const GridTile& tile, const Team& team) {
    // The upper pixel of a pair gives its entry, and may lie in the next tile's first cell.
    team.for_each(kSites + kRows * PhotoGrid::kPhases, [&](unsigned i) {
      const int beyond = static_cast<int>(i) - kSites;
      const TileSite site =
          beyond < 0 ? TileSite::numbered(i)
                     : TileSite{beyond / PhotoGrid::kPhases, beyond % PhotoGrid::kPhases, kCells};
      if (!tile.has_row(site)) return;
      const PixelStencil stencil = prior_stencil(job, tile, site, tile.row(site));
      HB_UNROLL
      for (int kind = 0; kind < kKinds; ++kind) {
        const int down = (kind + clique::kReach) / kStencilSpan;
        const int right = kind - down * kStencilSpan;
        const TileSite corner = site.moved(0, right < 0 ? right : 0);
        if (corner.cell < 0 || corner.cell >= kCells) continue;
        store(&entries_[place(corner)] + kind * kSites,
              stencil[clique::kReach + down][clique::kReach + right]);
      }
    });
  }

  [[nodiscard]] HB_INLINE PixelStencil stencil_at(TileSite site) const {
    PixelStencil stencil;
    HB_UNROLL
    for (int down = -clique::kReach; down <= clique::kReach; ++down) {
      HB_UNROLL
      for (int right = -clique::kReach; right <= clique::kReach; ++right) {
        const int step = down * kStencilSpan + right;
        const TileSite corner = site.moved(down < 0 ? down : 0, right < 0 ? right : 0);
        stencil[clique::kReach + down][clique::kReach + right] =
            load(&entries_[place(corner)] + (step < 0 ? -step : step) * kSites);
      }
    }
    return stencil;
  }

 private:
  static constexpr int kRows = DrawPixels::Tiles::kRows;
  static constexpr int kCells = PhotoGrid::kTileCells;
  static constexpr int kSites = kRows * TileSite::kPerRow;

  /// Kind 7 down + right is the pair of a pixel and a later one, or itself.
  static constexpr int kKinds = (kStencilSpan * kStencilSpan + 1) / 2;

  /// Colour by colour, so that a warp's sites lie in different banks of shared memory.
  HB_INLINE static int place(TileSite site) {
    const int colour = (site.row & 3) * PhotoGrid::kPhases + site.phase;
    return colour * (kSites / clique::kPixels) + (site.row >> 2) * kCells + site.cell;
  }

  std::array<float, kKinds * kSites> entries_;  ///< [kind][place]
};

}  // namespace heatbath::HB_LANES
