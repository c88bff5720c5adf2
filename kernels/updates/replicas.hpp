#pragma once

#include <array>

#include "kernels/jobs/replicas.hpp"
#include "kernels/lanes/items.hpp"
#include "kernels/lanes/math.hpp"

namespace heatbath::HB_LANES {

/// Calls `body(group, batch, lane)` for the tile's batches, stage after stage.
template <class Team, class Body>
HB_INLINE void for_each_batch(const OnBatches& job, int tile, const Team& team, const Body& body) {
  const int slice = tile % job.slices;
  const int first_group = tile / job.slices * job.groups_a_tile;
  const int groups_left = job.replicas.groups - first_group;
  const int groups = groups_left < job.groups_a_tile ? groups_left : job.groups_a_tile;
  for (int stage = job.first_stage; stage < job.end_stage; ++stage) {
    const int first = job.stage_starts[stage] + slice * OnBatches::kTileBatches;
    const int left = job.stage_starts[stage + 1] - first;
    const int batches =
        job.slices == 1 || left < OnBatches::kTileBatches ? left : OnBatches::kTileBatches;
    team.for_each(groups * batches * kMaxLanes, [&](int i) {
      const int row = i / kMaxLanes;
      body(first_group + row / batches, first + row % batches, i % kMaxLanes);
    });
    team.sync();
  }
}

/// A group's weights are 2^(this x energy). The cap keeps sums within a float's range.
HB_INLINE float log2_weight_of_unit(const Heat& heat, const Replicas& replicas, int group) {
  const double coldness = heat.betas[group / replicas.groups_a_beta] * heat.coldness;
  return -kLog2E * static_cast<float>(coldness < 1e20 ? coldness : 1e20);
}

/// The sum over the batches of one row of their parts, in a fixed order.
HB_INLINE std::array<double, kLanes> sum_of_parts(const PartialSums& parts, int group, int row,
                                                  int lane) {
  std::array<Double, kLanes / kDoubleLanes> sums{};
  for (int batch = 0; batch < parts.batches; ++batch) {
    decltype(sums) part;
    to_doubles(load(parts.of(group, batch) + row * kMaxLanes + lane), part.data());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += part[i];
  }
  return __builtin_bit_cast(std::array<double, kLanes>, sums);
}

template <class Team>
HB_INLINE void work(const ObserveReplicas& job, int tile, const Team& team) {
  const Replicas& replicas = job.replicas;
  team.for_each(ObserveReplicas::kTileGroups * kMaxLanes, [&](int i) {
    const int group = tile * ObserveReplicas::kTileGroups + i / kMaxLanes;
    const int lane = i % kMaxLanes;
    if (group >= replicas.groups) return;
    std::uint32_t* words = replicas.lane(group, lane);
    std::uint32_t* from_hottest = words + replicas.from_hottest_row() * kMaxLanes;
    if (group < replicas.groups_a_beta) store(from_hottest, splat<Bits>(replicas.ones()));
    if (group >= replicas.groups - replicas.groups_a_beta) store(from_hottest, Bits{});

    std::array<double, kLanes> broken{};
    if (job.penalty > 0) {
      broken = sum_of_parts(job.parts, group, PartialSums::broken_constraints, lane);
      for (int j = 0; j < kLanes; ++j) {
        words[replicas.forbidden_row() * kMaxLanes + j] = broken[j] > 0 ? 1 : 0;
      }
    }
    for (int layer = 0; layer < replicas.depth; ++layer) {
      const std::array sums = sum_of_parts(job.parts, group, layer, lane);
      const int first = (group * replicas.depth + layer) * kMaxLanes + lane;
      for (int j = 0; j < kLanes; ++j) {
        const double energy = job.unit * sums[j] + job.penalty * broken[j];
        job.energies[first + j] = energy;
        job.sums[first + j] += job.weight * energy;
      }
    }
  });
}

HB_INLINE void add_to_counts(std::uint32_t* counts, Bits terms, bool is_shared) {
  if (!is_shared) return store(counts, load(counts) + terms);
  const LaneWords each = words_of(terms);
  for (int j = 0; j < kLanes; ++j) {
    if (each[j] > 0) add_at_once(counts[j], each[j]);
  }
}

/// Adds 1 to row `state` - 1 of the `rows` of counts, in the lanes whose state is not 0.
HB_INLINE void count_states(Bits state, unsigned rows, std::uint32_t* counts, bool is_shared) {
  // Comparing with every row pays only for a vector, and its stores would race on shared counts.
  constexpr unsigned kMostRowsCompared = kLanes == 1 ? 0 : 12;
  if (rows <= (is_shared ? 0 : kMostRowsCompared)) {
    for (unsigned row = 0; row < rows; ++row, counts += kMaxLanes) {
      store(counts, count_if(state == row + 1, load(counts)));
    }
    return;
  }
  const LaneWords states = words_of(state);
  for (int j = 0; j < kLanes; ++j) {
    if (states[j] > 0) add_shared(counts[(states[j] - 1) * kMaxLanes + j], 1U, is_shared);
  }
}

template <class Team>
HB_INLINE void work(const TallyReplicas& job, int tile, const Team& team) {
  const Replicas replicas = job.replicas;
  const bool is_shared = job.slices() > 1;
  const int first_row = tile / job.slices() * TallyReplicas::kTileRows;
  const int left = replicas.rows() - first_row;
  const int rows = left < TallyReplicas::kTileRows ? left : TallyReplicas::kTileRows;
  const int first =
      replicas.groups - replicas.groups_a_beta + tile % job.slices() * job.groups_a_tile;
  for (int group = first; group < first + job.groups_a_tile && group < replicas.groups; ++group) {
    team.for_each(rows * kMaxLanes, [&](unsigned i) {
      const int row = first_row + static_cast<int>(i / kMaxLanes);
      const std::uint32_t* words = replicas.lane(group, static_cast<int>(i % kMaxLanes));
      const Bits forbidden = load(words + replicas.forbidden_row() * kMaxLanes);
      const Bits allowed = replicas.ones() & ~(job.counts_forbidden ? Bits{} : forbidden);
      const Bits word = row == replicas.forbidden_row() ? allowed : load(words + row * kMaxLanes);
      std::uint32_t* counts = job.counts + job.count_starts[row] * kMaxLanes + i % kMaxLanes;
      const auto counted = static_cast<unsigned>(job.count_starts[row + 1] - job.count_starts[row]);
      if (counted == 1) return add_to_counts(counts, count_ones(word & allowed), is_shared);
      count_states(allowed != 0 ? word : Bits{}, counted, counts, is_shared);
    });
  }
}

}  // namespace heatbath::HB_LANES
