#pragma once

#include <array>

#include "kernels/jobs/thermal.hpp"
#include "kernels/lanes/distributions.hpp"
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
    if (job.series.batches == nullptr) return;

    const Macrostate origin = job.origins[lattice / job.lattices_a_beta];
    const double e = state.energy - origin.energy;
    const double m = state.order - origin.order;
    const double fourth = m * (state.order + origin.order) *
                          (state.order * state.order + origin.order * origin.order);
    add_draw(job.series, lattice, std::array{e, e * e, m, m * m, fourth, state.mix - origin.mix});
  });
}

/// Every tile of a group makes the same decisions for its lattices.
template <class Team>
HB_INLINE void work(const SwapLattices& job, int tile, const Team& team) {
  const Lattices& lattices = job.lattices;
  const int part = tile % job.tiles_a_group();
  const int number = tile / job.tiles_a_group();
  const int pair = job.first_pair + 2 * (number / lattices.groups_a_beta);
  const int group = pair * lattices.groups_a_beta + number % lattices.groups_a_beta;

  struct Decisions {
    std::array<float, kMaxLanes> log_uniforms;
    std::array<std::uint32_t, kMaxLanes> masks;
  };
  auto& decisions = team.template scratch<Decisions>();
  team.for_each(kMaxLanes, [&](int lane) {
    const RandomWords words = Random(job.clock, Stream::tempering, group, lane)();
    store(&decisions.log_uniforms[lane], log(uniform(words[0])));
  });
  team.sync();
  for_each_item(team, kMaxLanes, [&](int lane) {
    const int chain = lane % lattices.width;
    const int hot = group * lattices.width + chain;
    const int cold = hot + lattices.groups_a_beta * lattices.width;
    const double log_ratio = (job.betas[pair + 1] - job.betas[pair]) * job.sites *
                             (job.states[cold].energy - job.states[hot].energy);
    const bool swaps = decisions.log_uniforms[chain] < log_ratio;
    decisions.masks[lane] = swaps ? ~0U : 0;
    if (swaps && part == 0 && lane == chain) ++job.swaps[hot];
  });
  team.sync();

  const std::int64_t first = std::int64_t{part} * SwapLattices::kTileWords;
  const std::int64_t left = lattices.group_words - first;
  std::uint32_t* hot = lattices.words + group * lattices.group_words + first;
  std::uint32_t* cold = hot + lattices.groups_a_beta * lattices.group_words;
  team.for_each(left < SwapLattices::kTileWords ? left : SwapLattices::kTileWords, [&](unsigned i) {
    const Bits mask = load(&decisions.masks[i % kMaxLanes]);
    if (!any(mask != 0)) return;
    const Bits difference = (load(hot + i) ^ load(cold + i)) & mask;
    store(hot + i, load(hot + i) ^ difference);
    store(cold + i, load(cold + i) ^ difference);
  });
}

}  // namespace heatbath::HB_LANES
