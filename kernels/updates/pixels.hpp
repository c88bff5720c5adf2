#pragma once

// Redraws a tile of pixels several times over, given the labels, without leaving fast memory.

#include <array>
#include <new>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/pixel_conditional.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

template <class Team>
class PixelTile {
 public:
  HB_INLINE PixelTile(const DrawPixels& job, int tile, const Team& team)
      : job_(job),
        team_(team),
        tile_(job.grid, job.tiling, tile),
        scratch_(team.template scratch<Scratch>()) {}

  HB_INLINE void work() {
    fetch();
    team_.sync();
    for (int pass = 0; pass < job_.passes; ++pass) {
      for (int row_class = 0; row_class < clique::kSide; ++row_class) {
        draw_noise(pass, row_class);
        for (int phase = 0; phase < PhotoGrid::kPhases; ++phase) {
          draw_colour(pass, row_class, phase);
          team_.sync();
        }
      }
    }
    finish();
  }

 private:
  static constexpr int kRows = DrawPixels::Tiles::kRows;
  static constexpr int kCells = PhotoGrid::kTileCells;
  static constexpr int kSites = kRows * TileSite::kPerRow;
  static constexpr int kColourSites = kSites / clique::kPixels;

  /// The pixels reach into the fixed rows and columns of the next tiles. With 17 cells a phase,
  /// the two rows of a warp also fall in different banks of shared memory.
  static constexpr int kFetchedRows = kRows + clique::kReach;
  static constexpr int kFetchedCells = kCells + 1;
  static constexpr std::ptrdiff_t kFetchedRow = PhotoGrid::kPhases * kFetchedCells;
  using TileArray = std::array<float, kFetchedRows * kFetchedRow>;
  struct Scratch {
    TileArray pixels;
    TileArray sums;  ///< Over the passes, of how far each pixel is from where it started.
    TileArray squares;
    std::array<std::array<float, kColourSites>, PhotoGrid::kPhases> noise;
    std::array<PixelConditional, Team::kHasRoom ? kSites / kLanes : 1> conditionals;
  };

  HB_INLINE static float* at(TileArray& array, TileSite site) {
    return &array[(site.row * PhotoGrid::kPhases + site.phase) * kFetchedCells + site.cell];
  }
  [[nodiscard]] HB_INLINE float* fetched(TileSite site) const { return at(scratch_.pixels, site); }

  /// Site `i` of a colour class: every fourth row, in one phase.
  HB_INLINE static TileSite colour_site(unsigned i, int row_class, int phase) {
    return {static_cast<int>(i / kCells) * clique::kSide + row_class, phase,
            static_cast<int>(i % kCells)};
  }

  [[nodiscard]] HB_INLINE bool row_is_free(TileSite site) const {
    return site.row >= clique::kReach && tile_.has_row(site, clique::kReach, clique::kReach);
  }
  [[nodiscard]] HB_INLINE Mask column_is_free(TileSite site) const {
    return count_from(site.cell) * PhotoGrid::kPhases + site.phase >= clique::kReach &&
           tile_.has_column(site, clique::kReach, clique::kReach);
  }

  HB_INLINE void fetch() const {
    team_.for_each(kFetchedRows * TileSite::kPerRow, [&](int i) {
      const TileSite site = TileSite::numbered(i);
      const bool exists = tile_.has_row(site);
      store(fetched(site), exists ? load(tile_.at(job_.pixels, site)) : Float{});
      store(at(scratch_.sums, site), Float{});
      store(at(scratch_.squares, site), Float{});
      if (site.cell == 0) {
        const TileSite beyond{site.row, site.phase, kCells};
        const bool is_fixed = site.phase < clique::kReach;
        *fetched(beyond) = exists && is_fixed ? *tile_.at(job_.pixels, beyond) : 0;
      }
    });
  }

  /// One block of the generator serves the four phases of a cell. The same lane reads them back,
  /// so no barrier is needed.
  HB_INLINE void draw_noise(int pass, int row_class) const {
    team_.for_each(kColourSites, [&](int i) {
      const TileSite site = colour_site(i, row_class, 0);
      if (!row_is_free(site)) return;
      const auto noise = normals(
          tile_.in_channel(job_.channel).random(job_.clock, Stream::pixel_noise, site)(pass));
      HB_UNROLL
      for (int phase = 0; phase < PhotoGrid::kPhases; ++phase) {
        store(&scratch_.noise[phase][i], noise[phase]);
      }
    });
  }

  HB_INLINE void draw_colour(int pass, int row_class, int phase) const {
    team_.for_each(kColourSites, [&](int i) {
      const TileSite site = colour_site(i, row_class, phase);
      const Mask is_free = column_is_free(site);
      if (!row_is_free(site) || !any(is_free)) return;
      const auto pixel = [&](int down, int right) {
        return load(fetched(site.moved(0, right)) + down * kFetchedRow);
      };
      const auto redraw = [&](const PixelConditional& conditional) {
        const Float drawn = conditional.draw(pixel, load(&scratch_.noise[phase][i]));
        const Float value = is_free ? drawn : pixel(0, 0);
        store(fetched(site), value);
        if (is_observed()) observe_pass(site, value);
      };
      if constexpr (Team::kHasRoom) {
        const int colour = row_class * PhotoGrid::kPhases + phase;
        PixelConditional& kept = scratch_.conditionals[(colour * kColourSites + i) / kLanes];
        if (pass == 0) new (&kept) PixelConditional(job_, tile_, site);
        redraw(kept);
      } else {
        redraw(PixelConditional(job_, tile_, site));
      }
    });
  }

  [[nodiscard]] HB_INLINE bool is_observed() const { return job_.moments.mean != nullptr; }

  /// Every pass counts as a draw. Over-relaxed ones swing from side to side, so their mean is far
  /// steadier than the last alone.
  HB_INLINE void observe_pass(TileSite site, Float pixel) const {
    const Float moved = pixel - load(tile_.at(job_.pixels, site));
    float* sum = at(scratch_.sums, site);
    float* squares = at(scratch_.squares, site);
    store(sum, load(sum) + moved);
    store(squares, fma(moved, moved, load(squares)));
  }

  HB_INLINE void observe_sweep(TileSite site, Mask exists) const {
    const float pass_weight = 1 / static_cast<float>(job_.passes);
    const Float moved = load(at(scratch_.sums, site)) * pass_weight;
    const Float variance = fma(-moved, moved, load(at(scratch_.squares, site)) * pass_weight);
    const Float value = load(tile_.at(job_.pixels, site)) + moved;

    float* mean = tile_.at(job_.moments.mean, site);
    float* squares = tile_.at(job_.moments.squares, site);
    const Float deviation = value - load(mean);
    const Float new_mean = fma(deviation, job_.moments.weight, load(mean));
    store_where(exists, squares, load(squares) + fma(deviation, value - new_mean, variance));
    store_where(exists, mean, new_mean);
  }

  HB_INLINE void finish() const {
    tile_.for_each_site(team_, kRows, 0, 0, [&](TileSite site, Mask exists) {
      if (is_observed()) observe_sweep(site, exists);
      if (!row_is_free(site)) return;
      store_where(column_is_free(site), tile_.at(job_.pixels, site), load(fetched(site)));
    });
  }

  const DrawPixels& job_;
  const Team& team_;
  GridTile tile_;
  Scratch& scratch_;
};

template <class Team>
HB_INLINE void work(const DrawPixels& job, int tile, const Team& team) {
  PixelTile<Team>(job, tile, team).work();
}

}  // namespace heatbath::HB_LANES
