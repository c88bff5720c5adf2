#pragma once

#include <array>

#include "kernels/jobs/quadratic.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/replicas.hpp"

namespace heatbath::HB_LANES {

/// What the bit of a layer reads as, alone in a float: 2^(2^layer - 127).
HB_INLINE constexpr float value_of_bit(int layer) {
  return __builtin_bit_cast(float, 1U << (Replicas::kFirstBit + layer));
}

/// An edge costs each layer a mask and a multiply-add. The layer's power of two comes out later.
template <std::size_t Depth>
HB_INLINE void add_edges(const QuadraticSites::Edge* edge, const QuadraticSites::Edge* end,
                         const std::uint32_t* words, std::array<Float, Depth>& fields) {
  for (; edge != end; ++edge) {
    const auto [place, weight] = *edge;
    const Bits word = load(words + place);
    HB_UNROLL
    for (std::size_t layer = 0; layer < Depth; ++layer) {
      const Float neighbour = as_float(word & 1U << (Replicas::kFirstBit + layer));
      fields[layer] = fma(neighbour, weight, fields[layer]);
    }
  }
}

/// A site's earlier neighbours already have their new states, so its terms with them are its share
/// of the new energy.
template <int Depth, class Team>
HB_INLINE void work(const DrawQuadratic<Depth>& job, int tile, const Team& team) {
  for_each_batch(job, tile, team, [&](int group, int batch, int lane) {
    const auto [sites, edges] = job.model;
    std::uint32_t* words = held(job.replicas.lane(group, lane));
    const float log2_weight = log2_weight_of_unit(job.heat, job.replicas, group);
    const Random random(job.heat.clock, Stream::graph, group, lane);
    std::array<Float, Depth> energies{};
    for (int i = job.batch_starts[batch], end = job.batch_starts[batch + 1]; i < end; ++i) {
      const QuadraticSites::Site site = sites[i];
      const std::array blocks = random.ahead(site.word).template blocks<Depth / 4>();
      std::array<Float, Depth> earlier;
      HB_UNROLL
      for (int layer = 0; layer < Depth; ++layer) {
        earlier[layer] = splat<Float>(site.linear) * value_of_bit(layer);
      }
      add_edges(edges + site.first_edge, edges + site.first_later_edge, words, earlier);
      std::array fields = earlier;
      add_edges(edges + site.first_later_edge, edges + sites[i + 1].first_edge, words, fields);

      Bits word{};
      HB_UNROLL
      for (int layer = 0; layer < Depth; ++layer) {
        const float unscale = 1 / (QuadraticSites::kScale * value_of_bit(layer));
        const Mask is_one =
            bernoulli(fields[layer] * unscale * log2_weight, blocks[layer / 4][layer % 4]);
        word = is_one ? word | 1U << (Replicas::kFirstBit + layer) : word;
        energies[layer] = is_one ? fma(earlier[layer], unscale, energies[layer]) : energies[layer];
      }
      store(words + site.word, word);
    }
    HB_UNROLL
    for (int layer = 0; layer < Depth; ++layer) {
      store(job.parts.of(group, batch) + layer * kMaxLanes + lane, energies[layer]);
    }
  });
}

}  // namespace heatbath::HB_LANES
