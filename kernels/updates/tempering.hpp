#pragma once

#include <array>

#include "kernels/jobs/tempering.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/lanes/items.hpp"

namespace heatbath::HB_LANES {

/// Every tile of a group makes the same decisions for its replicas.
template <class Team>
HB_INLINE void work(const SwapReplicas& job, int tile, const Team& team) {
  const int part = tile % job.tiles_a_group();
  const int number = tile / job.tiles_a_group();
  const int pair = job.first_pair + 2 * (number / job.groups_a_beta);
  const int group = pair * job.groups_a_beta + number % job.groups_a_beta;
  const int among_all = job.groups_before + group + pair * job.groups_elsewhere;

  struct Decisions {
    std::array<std::array<float, kMaxLanes>, Replicas::kMostDepth> log_uniforms;
    std::array<std::uint32_t, kMaxLanes> masks;
  };
  auto& decisions = team.template scratch<Decisions>();
  team.for_each(kMaxLanes, [&](int lane) {
    for (int layer = 0; layer < job.depth; layer += 4) {
      const RandomWords words = Random(job.clock, Stream::tempering, among_all, lane)(layer / 4);
      HB_UNROLL
      for (int i = 0; i < 4; ++i) {
        store(&decisions.log_uniforms[layer + i][lane], log(uniform(words[i])));
      }
    }
  });
  team.sync();
  for_each_item(team, kMaxLanes, [&](int lane) {
    const int chain = lane % job.width;
    std::uint32_t mask = 0;
    for (int layer = 0; layer < job.depth; ++layer) {
      const int hot = (group * job.depth + layer) * job.width + chain;
      const int cold = hot + job.groups_a_beta * job.depth * job.width;
      const double log_ratio =
          (job.betas[pair + 1] - job.betas[pair]) * (job.energies[cold] - job.energies[hot]);
      const std::uint32_t swaps = decisions.log_uniforms[layer][chain] < log_ratio ? 1 : 0;
      mask |= job.depth == 1 ? 0U - swaps : swaps << (Replicas::kFirstBit + layer);
      if (part == 0 && lane == chain) job.swaps[hot] += swaps;
    }
    decisions.masks[lane] = mask;
  });
  team.sync();

  const std::int64_t first = std::int64_t{part} * SwapReplicas::kTileWords;
  const std::int64_t left = job.group_words - first;
  std::uint32_t* hot = job.words + group * job.group_words + first;
  std::uint32_t* cold = hot + job.groups_a_beta * job.group_words;
  team.for_each(left < SwapReplicas::kTileWords ? left : SwapReplicas::kTileWords, [&](unsigned i) {
    const Bits mask = load(&decisions.masks[i % kMaxLanes]);
    if (!any(mask != 0)) return;
    const Bits difference = (load(hot + i) ^ load(cold + i)) & mask;
    store(hot + i, load(hot + i) ^ difference);
    store(cold + i, load(cold + i) ^ difference);
  });
}

}  // namespace heatbath::HB_LANES
