#pragma once

#include <array>

#include "kernels/jobs/quadratic.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/replicas.hpp"

namespace heatbath::HB_LANES {

/// What the bit of a layer reads as, alone in a float: 2^(2^layer - 127).
HB_INLINE constexpr float value_of_bit(std::size_t layer) {
  return __builtin_bit_cast(float, 1U << (Replicas::kFirstBit + layer));
}

/// An edge costs each layer a mask and a multiply-add. The layer's power of two comes out later.
template <std::size_t Depth>
HB_INLINE void add_edge(float weight, Bits word, std::array<Float, Depth>& fields) {
  HB_UNROLL
  for (std::size_t layer = 0; layer < Depth; ++layer) {
    if constexpr (kLanes == 1) {
      // The same sum, but a GPU makes a byte's predicates in one instruction.
      const Float sum = fma(value_of_bit(layer), weight, fields[layer]);
      fields[layer] = (word >> Replicas::kFirstBit & 1U << layer) != 0 ? sum : fields[layer];
    } else {
      const Float neighbour = as_float(word & 1U << (Replicas::kFirstBit + layer));
      fields[layer] = fma(neighbour, weight, fields[layer]);
    }
  }
}

/// Adds the edges to `even` and `odd` by turns. With one sum, they are the same.
template <int Sums, std::size_t Depth>
HB_INLINE void add_by_turns(const QuadraticSites::Edge* edges, int count,
                            const std::uint32_t* words, std::array<Float, Depth>& even,
                            std::array<Float, Depth>& odd) {
  constexpr int kAtOnce = kLoadsEarly ? 16 : Sums;
  HB_KEEP_ROLLED
  for (; count > 0; count -= kAtOnce, edges += kAtOnce) {
    std::array<QuadraticSites::Edge, kAtOnce> some;
    std::array<Bits, kAtOnce> neighbours;
    HB_UNROLL
    for (int i = 0; i < kAtOnce; ++i) some[i] = i < count ? edges[i] : QuadraticSites::Edge{};
    HB_UNROLL
    for (int i = 0; i < kAtOnce; ++i)
      neighbours[i] = i < count ? load(words + some[i].word) : Bits{};
    HB_UNROLL
    for (int i = 0; i < kAtOnce && i < count; ++i) {
      add_edge(some[i].weight, neighbours[i], i % 2 == 0 ? even : odd);
    }
  }
}

/// A long list goes into two sums, so that one need not wait for the other.
template <std::size_t Depth>
HB_INLINE void add_edges(const QuadraticSites::Edge* edges, int count, const std::uint32_t* words,
                         std::array<Float, Depth>& fields) {
  constexpr int kLong = 32;
  if (Depth > 4 || count < kLong) return add_by_turns<1>(edges, count, words, fields, fields);
  std::array<Float, Depth> others{};
  add_by_turns<2>(edges, count, words, fields, others);
  HB_UNROLL
  for (std::size_t layer = 0; layer < Depth; ++layer) fields[layer] += others[layer];
}

/// The energy that state 1 would add, times the scale and the layer's power of two.
template <std::size_t Depth>
struct SiteFields {
  /// Earlier neighbours already have their new states, so these are a share of the new energy.
  std::array<Float, Depth> earlier;
  std::array<Float, Depth> whole;
};

template <std::size_t Depth>
HB_INLINE SiteFields<Depth> fields_at(const QuadraticSites& model, int i,
                                      const std::uint32_t* words) {
  const QuadraticSites::Site site = model.sites[i];
  const std::uint32_t end = model.sites[i + 1].first_edge;
  SiteFields<Depth> fields;
  HB_UNROLL
  for (std::size_t layer = 0; layer < Depth; ++layer) {
    fields.earlier[layer] = splat<Float>(site.linear) * value_of_bit(layer);
  }
  add_edges(model.edges + site.first_edge, site.first_later_edge - site.first_edge, words,
            fields.earlier);
  fields.whole = fields.earlier;
  add_edges(model.edges + site.first_later_edge, end - site.first_later_edge, words, fields.whole);
  return fields;
}

/// Returns a site's new word, and adds its share to the energies.
template <std::size_t Depth>
HB_INLINE Bits draw_layers(const SiteFields<Depth>& fields, float log2_weight,
                           const std::array<RandomWords, Depth / 4>& blocks,
                           std::array<Float, Depth>& energies) {
  Bits word{};
  HB_UNROLL
  for (std::size_t layer = 0; layer < Depth; ++layer) {
    const float unscale = 1 / (QuadraticSites::kScale * value_of_bit(layer));
    const Mask is_one =
        bernoulli(fields.whole[layer] * unscale * log2_weight, blocks[layer / 4][layer % 4]);
    word = is_one ? word | 1U << (Replicas::kFirstBit + layer) : word;
    energies[layer] = fma(is_one ? fields.earlier[layer] : Float{}, unscale, energies[layer]);
  }
  return word;
}

/// A CPU takes several sites through each step, since a step's operations wait for one another.
template <int Depth, class Team>
HB_INLINE void work(const DrawQuadratic<Depth>& job, int tile, const Team& team) {
  constexpr int kSites = kLanes == 1 ? 1 : 16 / Depth;
  for_each_batch(job, tile, team, [&](int group, int batch, int lane) {
    const QuadraticSites model = job.model;
    std::uint32_t* words = held(job.replicas.lane(group, lane));
    const float log2_weight = log2_weight_of_unit(job.heat, job.replicas, group);
    const Random random(job.heat.clock, Stream::graph, job.replicas.among_all(group), lane);
    std::array<Float, Depth> energies{};
    for (int first = job.batch_starts[batch], end = job.batch_starts[batch + 1]; first < end;
         first += kSites) {
      const int sites = end - first < kSites ? end - first : kSites;
      // Between them the lanes cover the next 64 edges and 32 sites.
      warm(model.edges + model.sites[first].first_edge + 4 * lane);
      warm(model.sites + first + 2 * lane);
      const auto blocks =
          random.ahead(first * kMaxLanes).template blocks<Depth / 4, kSites>(kMaxLanes);
      std::array<SiteFields<Depth>, kSites> fields;
      for (int i = 0; i < sites; ++i) fields[i] = fields_at<Depth>(model, first + i, words);
      for (int i = 0; i < sites; ++i) {
        store(words + model.sites[first + i].word,
              draw_layers<Depth>(fields[i], log2_weight, blocks[i], energies));
      }
    }
    HB_UNROLL
    for (int layer = 0; layer < Depth; ++layer) {
      store(job.parts.of(group, batch) + layer * kMaxLanes + lane, energies[layer]);
    }
  });
}

}  // namespace heatbath::HB_LANES
