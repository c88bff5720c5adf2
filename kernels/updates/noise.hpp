#pragma once

// Redraws what is hidden about each datum, and sums what the data say of the noise's parameters.

#include <array>

#include "kernels/jobs/noise.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/data_plane.hpp"

namespace heatbath::HB_LANES {

class ParameterTally {
 public:
  HB_INLINE void add(Mask counts, Float statistic, Float trials = splat<Float>(1.0F)) {
    statistic_ += units(counts, statistic);
    trials_ += units(counts, trials);
  }
  HB_INLINE void subtract(Mask counts, Float statistic) { statistic_ -= units(counts, statistic); }

  template <class Team>
  HB_INLINE void inform(const Team& team, Parameter& parameter) const {
    team.add(parameter.statistic, statistic_);
    team.add(parameter.more_trials, trials_);
  }

 private:
  HB_INLINE static Tally units(Mask counts, Float x) {
    return in_units(counts ? x : Float{}, NoiseModel::kStatisticUnit);
  }

  Tally statistic_{};
  Tally trials_{};
};

template <class Team>
class NoiseTile {
 public:
  HB_INLINE NoiseTile(const DrawNoise& job, const DataPlane& plane, const Team& team)
      : job_(job), model_(job.observations.model), plane_(plane), team_(team) {}

  HB_INLINE void work() const {
    if (!model_.is_correlated) for_each([&](TileSite site, Mask seen) { redraw(site, seen); });
    if (job_.informs == DrawNoise::Informs::levels) {
      inform_levels();
    } else if (job_.informs != DrawNoise::Informs::nothing) {
      inform_correlation(job_.informs == DrawNoise::Informs::across);
    }
  }

 private:
  template <class Visit>
  HB_INLINE void for_each(const Visit& visit) const {
    plane_.tile().for_each_site(
        team_, DrawNoise::Tiles::kRows, clique::kReach, clique::kReach,
        [&](TileSite site, Mask exists) { visit(site, exists && is_finite(plane_.datum(site))); });
  }

  /// Draws what a censored datum was before it was clipped, and then whether it is an impulse. An
  /// impulse hides that value, which is then free to lie on either side of the bound.
  HB_INLINE void redraw(TileSite site, Mask seen) const {
    constexpr float kNormalPeak = 0.39894228F;
    const GridTile& tile = plane_.tile();
    const Float datum = plane_.datum(site);
    const Mask is_white = datum >= model_.white;
    const Mask censored = seen && (is_white || datum <= model_.black);
    if (!model_.has_impulses() && !any(censored)) return;

    // In units of sigma, with the sign turned so that the bound lies below.
    const Float sigma = exp(plane_.log_sigma(site));
    const Float unit = is_white ? sigma : -sigma;
    const Float bound = is_white ? splat<Float>(model_.white) : splat<Float>(model_.black);
    const Float pixel = plane_.mixed(site);
    const Float lowest = (bound - pixel) / unit;
    const Float noise = (datum - pixel) / unit;
    const Random random = tile.random(job_.clock, Stream::censored_pixels, site);
    const RandomWords steps = random(0);
    Float unclipped = step_truncated_normal(noise, lowest, steps[0], steps[1]);
    unclipped = step_truncated_normal(unclipped, lowest, steps[2], steps[3]);

    if (model_.has_impulses()) {
      const RandomWords words = random(1);
      const Mask was_impulse = plane_.is_impulse(site);
      unclipped = was_impulse ? normal_pair(words[0], words[1])[0] : unclipped;
      const Float as_noise =
          censored ? (was_impulse && unclipped < lowest ? Float{} : splat<Float>(1.0F))
                   : kNormalPeak * exp(max(-0.5F * noise * noise, -60)) / sigma;
      const Float as_impulse =
          exp(splat<Float>(plane_.parameter(NoiseModel::kImpulseOdds).value)) *
          (censored ? splat<Float>(model_.impulse_at_end) : splat<Float>(model_.impulse_density));
      const Mask is_impulse = uniform(words[2]) * (as_noise + as_impulse) < as_impulse;
      const Bits band = plane_.band(site);
      store_where(seen, tile.at(job_.observations.tags, site),
                  is_impulse ? band + NoiseModel::kImpulse : band);
    }
    // Measured from the bound, so that rounding cannot carry it back across.
    store_where(censored, tile.at(job_.observations.data, site),
                fma(max(unclipped - lowest, 0), unit, bound));
  }

  /// The residual, less what the neighbour that is `up` and `left` of it predicts.
  [[nodiscard]] HB_INLINE Float filtered(TileSite site, int up, int left) const {
    const float slope = plane_.parameter(up == 0 ? NoiseModel::kAcross : NoiseModel::kDown).value;
    return fma(-slope, plane_.residual(site.moved(-up, -left)), plane_.residual(site));
  }

  [[nodiscard]] HB_INLINE Float whitened(TileSite site) const {
    if (!model_.is_correlated) return plane_.residual(site);
    return fma(-plane_.parameter(NoiseModel::kDown).value, filtered(site.moved(-1, 0), 0, 1),
               filtered(site, 0, 1));
  }

  HB_INLINE void inform_levels() const {
    std::array<ParameterTally, NoiseModel::kMaxBands> bands;
    ParameterTally impulses;
    for_each([&](TileSite site, Mask seen) {
      const Float residual = whitened(site);
      const Mask is_impulse = plane_.is_impulse(site);
      const Int band = as_int(plane_.band(site));
      HB_UNROLL
      for (int b = 0; b < NoiseModel::kMaxBands; ++b) {
        if (b < model_.bands) bands[b].add(seen && !is_impulse && band == b, residual * residual);
      }
      if (model_.has_impulses()) impulses.add(seen, is_impulse ? splat<Float>(1.0F) : Float{});
    });
    HB_UNROLL
    for (int b = 0; b < NoiseModel::kMaxBands; ++b) {
      if (b < model_.bands) bands[b].inform(team_, plane_.parameter(NoiseModel::kFirstBand + b));
    }
    if (model_.has_impulses()) impulses.inform(team_, plane_.parameter(NoiseModel::kImpulseOdds));
  }

  /// With the other axis filtered out, a residual is a regression on its neighbour along this one.
  HB_INLINE void inform_correlation(bool is_across) const {
    const int up = is_across ? 0 : 1;
    const int left = 1 - up;
    ParameterTally tally;
    for_each([&](TileSite site, Mask seen) {
      const Float neighbour = filtered(site.moved(-up, -left), left, up);
      const Float weighted = neighbour * plane_.precision(site);
      const Float product = weighted * filtered(site, left, up);
      tally.add(seen, max(product, 0), weighted * neighbour);
      tally.subtract(seen, max(-product, 0));
    });
    tally.inform(team_, plane_.parameter(is_across ? NoiseModel::kAcross : NoiseModel::kDown));
  }

  const DrawNoise& job_;
  const NoiseModel& model_;
  const DataPlane& plane_;
  const Team& team_;
};

template <class Team>
HB_INLINE void work(const DrawNoise& job, int tile_index, const Team& team) {
  const GridTile tile(job.observations.grid, DrawNoise::Tiles{}, tile_index);
  for (int channel = 0; channel < job.observations.grid.channels; ++channel) {
    const DataPlane plane(job.observations, tile, channel);
    NoiseTile<Team>(job, plane, team).work();
  }
}

}  // namespace heatbath::HB_LANES
