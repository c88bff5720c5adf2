#pragma once

// Redraws a tile of pixels several times over, given the labels, without leaving fast memory.

#include <array>
#include <new>
#include <type_traits>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/pixel_conditional.hpp"
#include "kernels/updates/pixel_pairs.hpp"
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
    if constexpr (kKeepsPairs) scratch_.kept.fill(job_, tile_, team_);
    team_.sync();
    for (int pass = 0; pass < job_.passes; ++pass) {
      for (int row_class = 0; row_class < clique::kSide; ++row_class) {
        draw_noise(pass, row_class);
        if constexpr (kKeepsPairs) {
          draw_phases_together(row_class);
        } else {
          for (int phase = 0; phase < PhotoGrid::kPhases; ++phase)
            draw_colour(pass, row_class, phase);
        }
      }
    }
    team_.sync();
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

  /// A team keeps as much between its passes as it has room for, and works out the rest each time.
  using Conditionals = std::array<PixelConditional, kSites / kLanes>;
  static constexpr bool kKeepsConditionals = Team::kRoom > sizeof(Conditionals);
  static constexpr bool kKeepsPairs = !kKeepsConditionals && Team::kRoom > sizeof(PixelPairs);

  struct Scratch {
    std::array<float, kFetchedRows * kFetchedRow> pixels;

    /// Over the passes, of how far each pixel of the free rows is from where it started.
    std::array<float, (kRows - clique::kReach) * kFetchedRow> sums, squares;
    std::array<std::array<float, kColourSites>, PhotoGrid::kPhases> noise;
    std::conditional_t<kKeepsConditionals, Conditionals,
                       std::conditional_t<kKeepsPairs, PixelPairs, char>>
        kept;
  };

  HB_INLINE static int place(TileSite site) {
    return (site.row * PhotoGrid::kPhases + site.phase) * kFetchedCells + site.cell;
  }
  HB_INLINE static int free_place(TileSite site) { return place(site.moved(-clique::kReach, 0)); }
  [[nodiscard]] HB_INLINE float* fetched(TileSite site) const {
    return &scratch_.pixels[place(site)];
  }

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
      if (site.row >= clique::kReach && site.row < kRows) {
        store(&scratch_.sums[free_place(site)], Float{});
        store(&scratch_.squares[free_place(site)], Float{});
      }
      if (site.cell == 0) {
        const TileSite beyond{site.row, site.phase, kCells};
        const bool is_fixed = site.phase < clique::kReach;
        *fetched(beyond) = exists && is_fixed ? *tile_.at(job_.pixels, beyond) : 0;
      }
    });
  }

  /// One block of the generator serves the four phases of a cell. The same lane reads back the
  /// first phase's, so no barrier is needed.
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

  [[nodiscard]] HB_INLINE auto around(TileSite site) const {
    return [this, site](int down, int right) {
      return load(fetched(site.moved(0, right)) + down * kFetchedRow);
    };
  }

  HB_INLINE void redraw(const PixelConditional& conditional, Float off_row, TileSite site,
                        int i) const {
    const Float drawn =
        conditional.draw(around(site), off_row, load(&scratch_.noise[site.phase][i]));
    store(fetched(site), column_is_free(site) ? drawn : load(fetched(site)));
  }

  HB_INLINE void draw_colour(int pass, int row_class, int phase) const {
    team_.for_each(kColourSites, [&](int i) {
      const TileSite site = colour_site(i, row_class, phase);
      if (!row_is_free(site) || !any(column_is_free(site))) return;
      const auto draw_from = [&](const PixelConditional& conditional) {
        redraw(conditional, conditional.gradient_off_row(around(site)), site, i);
        if (is_observed()) observe_pass(site, load(tile_.at(job_.pixels, site)));
      };
      if constexpr (kKeepsConditionals) {
        const int colour = row_class * PhotoGrid::kPhases + phase;
        PixelConditional& kept = scratch_.kept[(colour * kColourSites + i) / kLanes];
        if (pass == 0)
          new (&kept) PixelConditional(job_, tile_, site, prior_stencil(job_, tile_, site));
        draw_from(kept);
      } else {
        draw_from({job_, tile_, site, prior_stencil(job_, tile_, site)});
      }
    });
    team_.sync();
  }

  /// The same for the four colours of some rows, with a lane for each site. Only the terms within a
  /// row change from one phase to the next, so only those need take turns.
  HB_INLINE void draw_phases_together(int row_class) const {
    static_assert(Team::kThreads == PhotoGrid::kPhases * kColourSites);
    team_.for_each(Team::kThreads, [&](unsigned lane) {
      const auto i = static_cast<int>(lane % kColourSites);
      const TileSite site = colour_site(i, row_class, static_cast<int>(lane / kColourSites));
      const bool is_free = row_is_free(site) && any(column_is_free(site));
      PixelConditional conditional;
      Float start{};
      Float off_row{};
      if (is_free) {
        start = load(tile_.at(job_.pixels, site));
        conditional = {job_, tile_, site, scratch_.kept.stencil_at(site)};
        off_row = conditional.gradient_off_row(around(site));
      }
      HB_UNROLL
      for (int phase = 0; phase < PhotoGrid::kPhases; ++phase) {
        if (is_free && site.phase == phase) redraw(conditional, off_row, site, i);
        team_.sync();
      }
      if (is_free && is_observed()) observe_pass(site, start);
    });
  }

  [[nodiscard]] HB_INLINE bool is_observed() const { return job_.moments.mean != nullptr; }

  /// Every pass counts as a draw. Over-relaxed ones swing from side to side, so their mean is far
  /// steadier than the last alone.
  HB_INLINE void observe_pass(TileSite site, Float start) const {
    const Float moved = load(fetched(site)) - start;
    float* sum = &scratch_.sums[free_place(site)];
    float* squares = &scratch_.squares[free_place(site)];
    store(sum, load(sum) + moved);
    store(squares, fma(moved, moved, load(squares)));
  }

  HB_INLINE void observe_sweep(TileSite site, Mask exists) const {
    const float pass_weight = 1 / static_cast<float>(job_.passes);
    const auto mean_of = [&](const auto& sums) {
      return site.row < clique::kReach ? Float{} : load(&sums[free_place(site)]) * pass_weight;
    };
    const Float moved = mean_of(scratch_.sums);
    const Float variance = fma(-moved, moved, mean_of(scratch_.squares));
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
