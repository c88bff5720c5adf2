#pragma once

// Swendsen and Wang's update: join equal neighbours at random, and give each cluster a new label.
// Teams join sites in any order, but a cluster's root is always its least node, and the label is a
// function of the root.

#include <array>

#include "kernels/jobs/potts.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

/// Disjoint sets that many teams may change at once. Only a root gains a new ancestor.
class Forest {
 public:
  HB_INLINE explicit Forest(std::uint32_t* parents) : parents_(parents) {}

  [[nodiscard]] HB_INLINE std::uint32_t root(std::uint32_t node) const {
    // A root is its own parent, so near one these steps are safe to take with no test.
    for (std::uint32_t parent = peek(parents_[peek(parents_[node])]);;) {
      const std::uint32_t grandparent = peek(parents_[parent]);
      if (grandparent == parent) return parent;
      poke(parents_[node], grandparent);
      node = parent;
      parent = peek(parents_[grandparent]);
    }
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

/// The nodes of slot 0 of some words. Those of the other slots are 1, 2 and 3 less.
HB_INLINE Bits nodes_at(const DrawClusters& job, const StripLanes& lanes, int i) {
  const auto to_end = static_cast<std::uint32_t>(job.lattices.group_words - lanes.index(i));
  return (to_end - as_bits(lane_index())) * kLabelsAWord;
}

/// Calls `body(lane, slot)` for each slot whose lowest bit is set in `slots`.
template <class Body>
HB_INLINE void for_each_slot(Bits slots, const Body& body) {
  // One mask for all the lanes makes one loop, and so one wrong guess of where it ends.
  const LaneWords words = words_of((slots & kEachByte) * 0x01020408 >> 24);
  std::uint64_t left = 0;
  HB_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) left |= std::uint64_t{words[lane]} << 4 * lane;
  for (; left != 0; left &= left - 1) body(lowest_bit(left) / 4, lowest_bit(left) % 4);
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

/// Draws the bonds of some words. A site's first bond to a lesser node is `planted(slots,
/// partner)`, and its others `joined(slots, partner)`, where `partner(nodes, slot)` gives the far
/// ends.
template <class Planted, class Joined>
HB_INLINE void draw_bonds(const DrawClusters& job, const StripLanes& lanes, int i,
                          const Planted& planted, const Joined& joined) {
  const DrawClusters::Bath bath = job.baths[lanes.beta()];
  const Random random = lanes.random(job.clock, job.stream).ahead(i);
  const Bits own = load(lanes.word(i));
  const Bits sites = lanes.sites(i) & kEachByte;
  const int links = job.lattices.degree / 2;
  Bits rooted{};
  if (bath.pin != 0) {
    rooted = sites & equal_bytes(own, Bits{}) & slots_below(random(links), bath.pin);
    planted(rooted, [](auto nodes, std::uint32_t /*slot*/) { return nodes & 0; });
  }
  for (int n = links - 1; n >= 0; --n) {
    const Bits bonds =
        sites & equal_bytes(own, lanes.neighbours(n, i)) & slots_below(random(n), bath.join);
    for (const Link::Part& part : lanes.link(n).parts) {
      if (part.mask == 0) continue;
      const auto partner = [&](auto nodes, std::uint32_t slot) {
        return nodes - (static_cast<std::uint32_t>(part.offset) * kLabelsAWord +
                        (slot + part.turn / 8) % kLabelsAWord);
      };
      const Bits first = part.offset > 0 ? bonds & part.mask & ~rooted : Bits{};
      planted(first, partner);
      joined(bonds & part.mask & ~first, partner);
      rooted |= first;
    }
  }
}

/// Sets every parent. That takes most of the bonds, and needs no care for other teams.
HB_INLINE void plant(const DrawClusters& job, const StripLanes& lanes, int i,
                     std::uint32_t* parents) {
  const Bits nodes = nodes_at(job, lanes, i);
  std::array<Bits, kLabelsAWord> chosen{nodes, nodes - 1, nodes - 2, nodes - 3};
  const auto choose_parents = [&](Bits slots, const auto& partner) {
    HB_UNROLL
    for (int slot = 0; slot < kLabelsAWord; ++slot) {
      chosen[slot] = (slots >> 8 * slot & 1) != 0 ? partner(nodes, slot) : chosen[slot];
    }
  };
  draw_bonds(job, lanes, i, choose_parents, [](Bits /*slots*/, const auto& /*partner*/) {});
  const LaneWords own = words_of(nodes);
  HB_UNROLL
  for (int slot = 0; slot < kLabelsAWord; ++slot) {
    if ((lanes.stencil().sites >> 8 * slot & 1) == 0) continue;
    const LaneWords values = words_of(chosen[slot]);
    for (int lane = 0; lane < lanes.inside(i); ++lane) parents[own[lane] - slot] = values[lane];
  }
}

HB_INLINE void join_trees(const DrawClusters& job, const StripLanes& lanes, int i, Forest forest) {
  const LaneWords nodes = words_of(nodes_at(job, lanes, i));
  draw_bonds(
      job, lanes, i, [](Bits /*slots*/, const auto& /*partner*/) {},
      [&](Bits slots, const auto& partner) {
        for_each_slot(slots, [&](std::uint32_t lane, std::uint32_t slot) {
          forest.join(nodes[lane] - slot, partner(nodes[lane], slot));
        });
      });
}

HB_INLINE void relabel(const DrawClusters& job, const StripLanes& lanes, int i, Forest forest) {
  const LaneWords nodes = words_of(nodes_at(job, lanes, i));
  Bits labels{};
  HB_KEEP_ROLLED
  for (int slot = 0; slot < kLabelsAWord; ++slot) {
    if ((lanes.stencil().sites >> 8 * slot & 1) == 0) continue;
    LaneWords roots{};
    for (int lane = 0; lane < lanes.inside(i); ++lane)
      roots[lane] = forest.root(nodes[lane] - slot);
    const Bits root = load(roots.data());
    const int group = job.lattices.first_group + lanes.group();
    const Bits word = Random::of_sites(job.clock, job.stream, group, root)()[0];
    labels |= (root == 0 ? Bits{} : exchange_lanes(multiply_wide(word, job.labels)[1])) << 8 * slot;
  }
  lanes.write(i, labels);
}

template <class Team>
HB_INLINE void work(const DrawClusters& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    std::uint32_t* parents =
        job.parents + lanes.group() * DrawClusters::nodes(job.lattices.group_words);
    lanes.walk([&](int i) {
      if (job.step == DrawClusters::Step::plant) {
        plant(job, lanes, i, parents);
      } else if (job.step == DrawClusters::Step::join) {
        join_trees(job, lanes, i, Forest(parents));
      } else {
        relabel(job, lanes, i, Forest(parents));
      }
    });
  });
}

}  // namespace heatbath::HB_LANES
