#pragma once

// Given the noise, the likelihood is Gaussian in the pixels. This finds its terms.

#include <array>

#include "kernels/jobs/noise.hpp"
#include "kernels/updates/data_plane.hpp"

namespace heatbath::HB_LANES {

struct PixelEvidence {
  Float pull{};
  Float precision{};
};

/// Each channel of the data speaks of the pixel through its share in the mix.
HB_INLINE PixelEvidence white_evidence(const WeighData& job, const GridTile& tile, TileSite site) {
  PixelEvidence sum;
  for (int channel = 0; channel < job.observations.grid.channels; ++channel) {
    const DataPlane plane(job.observations, tile, channel);
    const float share = job.observations.model.mix[channel][job.channel];
    const Float weight = share * plane.precision(site);
    sum.pull = fma(weight, plane.residual(site, job.channel), sum.pull);
    sum.precision = fma(weight, share, sum.precision);
  }
  return sum;
}

/// The pixel's residual is in four whitened ones: its own, and those to the right and below. Also
/// stores the couplings that they make.
HB_INLINE PixelEvidence correlated_evidence(const WeighData& job, const GridTile& tile,
                                            TileSite site, Mask exists) {
  const DataPlane plane(job.observations, tile, job.channel);
  const float across = plane.parameter(NoiseModel::kAcross).value;
  const float down = plane.parameter(NoiseModel::kDown).value;
  const std::array filter = {1.0F, -across, -down, across * down};

  std::array<Float, Evidence::kWindow> row{};
  HB_UNROLL
  for (int own = 0; own < 4; ++own) {
    const Float weight = filter[own] * plane.precision(site.moved(own / 2, own % 2));
    HB_UNROLL
    for (int other = 0; other < 4; ++other) {
      Float& entry = row[Evidence::kCentre + 3 * (own / 2 - other / 2) + own % 2 - other % 2];
      entry = fma(weight, filter[other], entry);
    }
  }
  PixelEvidence sum;
  HB_UNROLL
  for (int i = 0; i < Evidence::kWindow; ++i) {
    const Float datum = plane.datum(site.moved(i / 3 - 1, i % 3 - 1));
    const Mask both_seen = is_finite(datum) && is_finite(plane.datum(site));
    const Float entry = both_seen ? row[i] : Float{};
    sum.pull = both_seen ? fma(entry, datum, sum.pull) : sum.pull;
    if (i == Evidence::kCentre) {
      sum.precision = entry;
    } else {
      store_where(exists, tile.at(job.evidence.coupling(job.observations.grid, i), site), entry);
    }
  }
  return sum;
}

template <class Team>
HB_INLINE void work(const WeighData& job, int tile_index, const Team& team) {
  const GridTile tile(job.observations.grid, WeighData::Tiles{}, tile_index);
  const auto weigh = [&](TileSite site, Mask exists) {
    const PixelEvidence sum = job.observations.model.is_correlated
                                  ? correlated_evidence(job, tile, site, exists)
                                  : white_evidence(job, tile, site);
    const Mask is_known = DataPlane(job.observations, tile, job.channel).datum(site) == kInfinity;
    store_where(exists, tile.at(job.evidence.pull, site), sum.pull);
    store_where(exists, tile.at(job.evidence.precision, site),
                is_known ? splat<Float>(-1.0F) : sum.precision);
  };
  tile.for_each_site(team, WeighData::Tiles::kRows, clique::kReach, clique::kReach, weigh);
}

}  // namespace heatbath::HB_LANES
