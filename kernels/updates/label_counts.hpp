#pragma once

// The observers of a lattice of labels.

#include <array>

#include "kernels/jobs/potts.hpp"
#include "kernels/updates/pair_costs.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

/// The cost of a word's forward bonds, as terms for LatticeCounts::kBonds and kFine.
HB_INLINE std::array<Bits, 2> bond_costs(const CountPotts& job, const StripLanes& lanes, int i) {
  const Bits own = load(lanes.word(i));
  Bits unlike{};
  Float cost{};
  for (int n = 0; n < job.lattices.degree / 2; ++n) {
    const Bits bonded = lanes.sites(i) & lanes.link(n).present() & kEachByte;
    const Bits around = lanes.neighbours(n, i);
    if (job.pair.form == PairCost::Form::potts) {
      unlike += bonded & ~equal_bytes(own, around);
      continue;
    }
    HB_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
      const Float of_slot = pair_cost(job.pair, own >> shift & 255, around >> shift & 255);
      cost = (bonded >> shift & 1) != 0 ? cost + of_slot : cost;
    }
  }
  if (job.pair.form == PairCost::Form::potts) return {sum_of_bytes(unlike), Bits{}};
  return coarse_and_fine(cost * job.units_a_cost);
}

template <class Team>
HB_INLINE void work(const CountPotts& job, int tile, const Team& team) {
  count_over_strips(job, tile, team, job.counts, {LatticeCounts::kBonds, LatticeCounts::kFine},
                    [&](const StripLanes& lanes) {
                      return sum_over_words(lanes,
                                            [&](int i) { return bond_costs(job, lanes, i); });
                    });
  for (int label = 0; label < job.labels; label += 2) {
    const std::array quantities{LatticeCounts::of_label(label), LatticeCounts::of_label(label + 1)};
    count_over_strips(job, tile, team, job.counts, quantities, [&](const StripLanes& lanes) {
      return sum_over_words(lanes, [&](int i) {
        const auto with = [&](std::uint32_t k) {
          const Bits equal = equal_bytes(load(lanes.word(i)), splat<Bits>(k * kEachByte));
          return sum_of_bytes(equal & lanes.sites(i) & kEachByte);
        };
        return std::array{with(label), with(label + 1)};
      });
    });
  }
}

template <class Team>
HB_INLINE void work(const TallyLabels& job, int tile, const Team& team) {
  const int width = job.lattices.width;
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    lanes.walk([&](int i) {
      std::uint32_t* recent = lanes.in_blocks(job.recent, job.labels, i);
      for (int group = job.first_group; group < job.end_group; ++group) {
        const Int chain = group * width + (count_from(i) & (width - 1));
        const Bits ones =
            chain < job.chains && (chain & 1) == job.parity ? splat<Bits>(kEachByte) : Bits{};
        if (!any(ones != 0)) continue;
        const Bits labels = load(lanes.word(i) + group * job.lattices.group_words);
        for (std::uint32_t k = 0; k < static_cast<std::uint32_t>(job.labels); ++k) {
          std::uint32_t* row = recent + k * kMaxLanes;
          store(row, load(row) + (equal_bytes(labels, splat<Bits>(k * kEachByte)) & ones));
        }
      }
      if (job.totals == nullptr) return;
      std::uint32_t* total = lanes.in_blocks(job.totals, job.labels * kLabelsAWord, i);
      for (int k = 0; k < job.labels; ++k, recent += kMaxLanes) {
        HB_UNROLL
        for (int shift = 0; shift < 32; shift += 8, total += kMaxLanes) {
          store(total, load(total) + (load(recent) >> shift & 255));
        }
        store(recent, Bits{});
      }
    });
  });
}

}  // namespace heatbath::HB_LANES
