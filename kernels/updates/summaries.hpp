#pragma once

#include "kernels/jobs/summaries.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

/// A pixel's batch means, pooled over all the chains. Their spread shows the Monte Carlo error.
struct Pooled {
  float draws = 0;
  Float mean{};
  Float squares{};         ///< The sum of size (batch mean - mean)^2.
  Float error_variance{};  ///< Of `mean`; 0 if there is one batch alone.

  /// `batch_mean(batch, chain, size)` is called for each batch that holds draws.
  template <class BatchMean>
  HB_INLINE Pooled(const Pooling& pooling, const BatchMean& batch_mean) {
    float batches = 0;
    for (int batch = 0; batch < 2 && pooling.batch_sizes[batch] > 0; ++batch) {
      const auto size = static_cast<float>(pooling.batch_sizes[batch]);
      for (int chain = 0; chain < pooling.chains; ++chain) {
        const Float value = batch_mean(batch, chain, size);
        const Float deviation = value - mean;
        ++batches;
        draws += size;
        mean = fma(deviation, size / draws, mean);
        squares = fma(size * deviation, value - mean, squares);
      }
    }
    if (batches > 1) error_variance = max(squares, 0) / ((batches - 1) * draws);
  }
};

class VarianceTally {
 public:
  HB_INLINE explicit VarianceTally(const Pooling& pooling) : pooling_(pooling) {}

  HB_INLINE void add(Mask exists, const Pooled& pooled, Float variance) {
    posterior_ += in_units(exists ? variance : Float{}, pooling_.unit);
    monte_carlo_ += in_units(exists ? pooled.error_variance : Float{}, pooling_.unit);
  }

  template <class Team>
  HB_INLINE void finish(const Team& team) const {
    team.add(pooling_.totals->posterior, posterior_);
    team.add(pooling_.totals->monte_carlo, monte_carlo_);
  }

 private:
  const Pooling& pooling_;
  Tally posterior_{};
  Tally monte_carlo_{};
};

template <class Team>
HB_INLINE void work(const SummarizePhoto& job, int tile_index, const Team& team) {
  const PhotoGrid& grid = job.grid;
  const GridTile tile(grid.one_chain(), SummarizePhoto::Tiles{}, tile_index);
  VarianceTally tally(job.pooling);
  const auto summarize = [&](TileSite site, Mask exists) {
    for (int channel = 0; channel < grid.channels; ++channel) {
      Float within_batches{};
      const Pooled pooled(job.pooling, [&](int batch, int chain, float /*size*/) {
        const std::int64_t offset = grid.plane(chain, channel) * grid.one_chain().channel_offset(1);
        if (batch == 0) within_batches += load(tile.at(job.squares, site) + offset);
        return load(tile.at(job.means, site) + (offset + batch * grid.size()));
      });
      const Float variance = max(within_batches + pooled.squares, 0) / pooled.draws;
      tally.add(exists, pooled, variance);

      // The draws' spread about their own mean falls short of the posterior's by that mean's
      // squared error, and the truth is as much further again from the estimate.
      store_where(exists, tile.in_channel(channel).at(job.mean, site), pooled.mean);
      store_where(exists, tile.in_channel(channel).at(job.variance, site),
                  fma(2.0F, pooled.error_variance, variance));
    }
  };
  tile.for_each_site(team, SummarizePhoto::Tiles::kRows, job.margin, job.margin, summarize);
  tally.finish(team);
}

template <class Team>
HB_INLINE void work(const SummarizeSpins& job, int tile, const Team& team) {
  const SpinGrid& grid = job.grid;
  const int y = tile / job.tiles_a_row();
  const int first_x = tile % job.tiles_a_row() * SummarizeSpins::kTileColumns;
  VarianceTally tally(job.pooling);
  team.for_each(next_part(grid.width - first_x, SummarizeSpins::kTileColumns), [&](int i) {
    const int x = first_x + i;
    if (x >= grid.width) return;
    const Int column = count_from(x);
    const Mask is_odd = (column & 1) != 0;
    const Bits bit = as_bits(column) / 2 % SpinGrid::kWordBits;

    const Pooled pooled(job.pooling, [&](int batch, int chain, float size) {
      const BitCounters& counts = job.flip_counts;
      const std::uint32_t* words =
          counts.words + grid.size() * counts.planes * (batch * job.pooling.chains + chain);
      Bits count{};
      for (int plane = 0; plane < counts.planes; ++plane, words += grid.size()) {
        const Bits word = is_odd ? splat<Bits>(words[grid.word(x | 1, y)])
                                 : splat<Bits>(words[grid.word(x & ~1, y)]);
        count |= (word >> bit & 1) << plane;
      }
      return to_float(as_int(count)) / size;
    });
    const Mask exists = column < grid.width;
    tally.add(exists, pooled, max(pooled.mean * (1.0F - pooled.mean), 0));
    store_where(exists, job.flipped + (std::int64_t{y} * grid.width + x), pooled.mean);
  });
  tally.finish(team);
}

}  // namespace heatbath::HB_LANES
