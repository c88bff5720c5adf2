#pragma once

// Swendsen and Wang's update: join equal neighbours at random, and give each cluster a new label.
// Teams join sites in any order, but a cluster's root is always its least node, and the label is a
// function of the root.

#include <array>

#include "kernels/jobs/potts.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

/// Disjoint sets that many teams may change at once. A parent only ever moves towards the root.
class Forest {
 public:
  HB_INLINE explicit Forest(std::uint32_t* parents) : parents_(parents) {}

  [[nodiscard]] HB_INLINE std::uint32_t root(std::uint32_t node) const {
    for (std::uint32_t parent = peek(parents_[node]); parent != node;) {
      const std::uint32_t grandparent = peek(parents_[parent]);
      if (grandparent != parent) poke(parents_[node], grandparent);
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  HB_INLINE void join(std::uint32_t a, std::uint32_t b) const {
    do {
      const std::uint32_t one = root(a);
      const std::uint32_t other = root(b);
      a = one < other ? one : other;
      b = one < other ? other : one;
    } while (a != b && !replace(parents_[b], b, a));
  }

 private:
  std::uint32_t* parents_;
};

HB_INLINE std::uint32_t node_of(std::int64_t word, std::uint32_t slot) {
  return static_cast<std::uint32_t>(1 + kLabelsAWord * word + slot);
}

/// Calls `body(word, slot)` for each slot whose lowest bit is set in `slots`.
template <class Body>
HB_INLINE void for_each_slot(std::int64_t first_word, Bits slots, const Body& body) {
  const LaneWords words = words_of(slots & kEachByte);
  for (int lane = 0; lane < kLanes; ++lane) {
    for (std::uint32_t left = words[lane]; left != 0; left &= left - 1) {
      body(first_word + lane, lowest_bit(left) / 8);
    }
  }
}

/// The slots whose word of a block of random numbers is below the fraction.
HB_INLINE Bits slots_below(const RandomWords& words, std::uint32_t fraction) {
  Bits slots{};
  HB_UNROLL
  for (int slot = 0; slot < kLabelsAWord; ++slot) {
    slots = words[slot] < fraction ? slots | 1U << 8 * slot : slots;
  }
  return slots;
}

HB_INLINE void join_sites(const DrawClusters& job, const StripLanes& lanes, int i, Forest forest) {
  const DrawClusters::Bath bath = job.baths[lanes.beta()];
  const Random random = lanes.random(job.clock, job.stream).ahead(i);
  const Bits own = load(lanes.word(i));
  const int links = job.lattices.degree / 2;
  for (int n = 0; n < links; ++n) {
    const Bits joined = lanes.sites(i) & equal_bytes(own, lanes.neighbours(n, i)) &
                        slots_below(random(n), bath.join);
    for (const Link::Part& part : lanes.link(n).parts) {
      if (part.mask == 0) continue;
      for_each_slot(lanes.index(i), joined & part.mask, [&](std::int64_t word, std::uint32_t slot) {
        forest.join(node_of(word, slot),
                    node_of(word + part.offset, (slot + part.turn / 8) % kLabelsAWord));
      });
    }
  }
  if (bath.pin == 0) return;
  const Bits pinned =
      lanes.sites(i) & equal_bytes(own, Bits{}) & slots_below(random(links), bath.pin);
  for_each_slot(lanes.index(i), pinned, [&](std::int64_t word, std::uint32_t slot) {
    forest.join(node_of(word, slot), 0);
  });
}

HB_INLINE void relabel(const DrawClusters& job, const StripLanes& lanes, int i, Forest forest) {
  std::array<LaneWords, kLabelsAWord> roots{};
  const LaneWords sites = words_of(lanes.sites(i));
  Bits labels{};
  HB_UNROLL
  for (int slot = 0; slot < kLabelsAWord; ++slot) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if ((sites[lane] >> 8 * slot & 1) == 0) continue;
      roots[slot][lane] = forest.root(node_of(lanes.index(i) + lane, slot));
    }
    const Bits root = load(roots[slot].data());
    const Bits word = Random::of_sites(job.clock, job.stream, lanes.group(), root)()[0];
    labels |= (root == 0 ? Bits{} : multiply_wide(word, job.labels)[1]) << 8 * slot;
  }
  lanes.write(i, labels);
}

template <class Team>
HB_INLINE void work(const DrawClusters& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    std::uint32_t* parents =
        job.parents + lanes.group() * DrawClusters::nodes(job.lattices.group_words);
    lanes.walk([&](int i) {
      if (job.step == DrawClusters::Step::reset) {
        for_each_slot(lanes.index(i), lanes.sites(i), [&](std::int64_t word, std::uint32_t slot) {
          parents[node_of(word, slot)] = node_of(word, slot);
        });
      } else if (job.step == DrawClusters::Step::join) {
        join_sites(job, lanes, i, Forest(parents));
      } else {
        relabel(job, lanes, i, Forest(parents));
      }
    });
  });
}

}  // namespace heatbath::HB_LANES
