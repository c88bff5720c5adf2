#pragma once

#include <array>

#include "kernels/jobs/thermal.hpp"
#include "kernels/lanes/items.hpp"
#include "kernels/updates/series.hpp"

namespace heatbath::HB_LANES {

/// The order is (Q x the commonest label's share - 1) / (Q - 1), which for spins is |m|.
HB_INLINE Macrostate take_state(const LatticeCounts& counts, const EnergyScale& scale,
                                std::int64_t lattice) {
  const auto value = [&](int quantity) {
    return static_cast<double>(counts.at(quantity, lattice));
  };
  const double bonds =
      value(LatticeCounts::kBonds) + value(LatticeCounts::kFine) * LatticeCounts::kFineUnit;
  const double energy = scale.constant + scale.a_bond_unit * bonds +
                        scale.a_label_one * value(LatticeCounts::of_label(1));
  double zeros = scale.sites;
  double most = 0;
  double mix = 0;
  for (int label = 1; label < scale.labels; ++label) {
    const double sites = value(LatticeCounts::of_label(label));
    zeros -= sites;
    mix += sites * (label * 159 % 257) / 256;
    most = sites > most ? sites : most;
  }
  most = zeros > most ? zeros : most;
  for (int quantity = 0; quantity < LatticeCounts::quantities(scale.labels); ++quantity) {
    counts.at(quantity, lattice) = 0;
  }
  return {energy / scale.sites,
          (scale.labels * most - scale.sites) / ((scale.labels - 1) * scale.sites),
          mix / scale.sites};
}

template <class Team>
HB_INLINE void work(const ObserveLattices& job, int tile, const Team& team) {
  for_each_item(team, ObserveLattices::kTileLattices, [&](int i) {
    const int lattice = tile * ObserveLattices::kTileLattices + i;
    if (lattice >= job.counts.lattices) return;
    const Macrostate state = take_state(job.counts, job.scale, lattice);
    job.states[lattice] = state;
    job.energies[lattice] = state.energy * job.scale.sites;
    if (job.series.batches == nullptr) return;

    const Macrostate origin = job.origins[lattice / job.lattices_a_beta];
    const double e = state.energy - origin.energy;
    const double m = state.order - origin.order;
    const double fourth = m * (state.order + origin.order) *
                          (state.order * state.order + origin.order * origin.order);
    add_draw(job.series, lattice, std::array{e, e * e, m, m * m, fourth, state.mix - origin.mix});
  });
}

}  // namespace heatbath::HB_LANES
