#pragma once

// Arithmetic on 32 sites a lane, one in each bit of a word.

#include <array>
#include <cstdint>

#include "kernels/jobs/thresholds.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Bits rotate_down(Bits x, int places) { return x >> places | x << (32 - places); }

/// Sets each bit of `members[c]` with the probability of class `Stride c`. A site's random number
/// is compared with its threshold from the top bit down, and half of the ties end at each plane. No
/// random bit serves two sites, yet 8 words nearly always do for 32 sites.
template <int Stride = 1, std::size_t Classes>
HB_INLINE Bits draw_bits(const std::array<Bits, Classes>& members, const Thresholds& thresholds,
                         const Random& random) {
  Bits below{};
  const auto compare = [&](Bits& tied, Bits threshold, Bits word) {
    below |= tied & threshold & ~word;
    tied &= ~(threshold ^ word);
  };
  const auto four_planes = [&](int block) {
    std::array<Bits, 4> planes{};
    HB_UNROLL
    for (std::size_t c = 0; c < Classes; ++c) {
      const auto masks = splat_four(&thresholds.planes[Stride * c][4 * block]);
      HB_UNROLL
      for (int i = 0; i < 4; ++i) planes[i] |= members[c] & masks[i];
    }
    return planes;
  };
  const auto compare_four = [&](Bits& tied, int block, const RandomWords& words) {
    const auto planes = four_planes(block);
    HB_UNROLL
    for (int i = 0; i < 4; ++i) compare(tied, planes[i], words[i]);
  };

  Bits tied{};
  HB_UNROLL
  for (const Bits& member : members) tied |= member;
  const auto blocks = random.blocks<2>();
  compare_four(tied, 0, blocks[0]);
  // These exits save little work, but keep a GPU from loading every plane into registers at once.
  constexpr bool kIsWide = Classes > 5;
  if (kIsWide && !any(tied != 0)) return below;
  const auto second_planes = four_planes(1);
  HB_UNROLL
  for (int i = 0; i < 3; ++i) compare(tied, second_planes[i], blocks[1][i]);

  // One site in 128 is left to read the eighth word, so most of its bits are spare. A site takes
  // the four above its own for planes 8 to 11, unless another of those left has one of them.
  const Bits spare = blocks[1][3];
  const Bits pairs = tied | rotate_down(tied, 1);
  const Bits has_rival = rotate_down(pairs, 1) | rotate_down(pairs, 3);
  compare(tied, second_planes[3], spare);
  if (kIsWide && !any(tied != 0)) return below;
  Bits crowded = tied & has_rival;
  tied ^= crowded;
  compare_four(
      tied, 2,
      {rotate_down(spare, 1), rotate_down(spare, 2), rotate_down(spare, 3), rotate_down(spare, 4)});

  HB_KEEP_ROLLED
  for (int block = 2; block < Thresholds::kPlanes / 4 && any((tied | crowded) != 0); ++block) {
    compare_four(crowded, block, random(block));
    crowded |= tied;  // From plane 12 on, all go on together.
    tied = Bits{};
  }
  return below;
}

/// Element n has the bits that are set in exactly n of the votes.
template <std::size_t Votes>
HB_INLINE std::array<Bits, Votes + 1> split_by_count(const std::array<Bits, Votes>& votes,
                                                     Bits voters) {
  std::array<Bits, Votes + 1> counts{voters};
  HB_UNROLL
  for (std::size_t vote = 0; vote < Votes; ++vote) {
    HB_UNROLL
    for (std::size_t n = vote + 1; n > 0; --n) {
      counts[n] = (counts[n] & ~votes[vote]) | (counts[n - 1] & votes[vote]);
    }
    counts[0] &= ~votes[vote];
  }
  return counts;
}

/// Adds one to the counts of the set bits. Plane p of the counts is at `lowest + p stride`.
HB_INLINE void increment(std::uint32_t* lowest, std::int64_t stride, int planes, Bits carry) {
  for (int plane = 0; plane < planes && any(carry != 0); ++plane) {
    const Bits old = load(lowest + plane * stride);
    store(lowest + plane * stride, old ^ carry);
    carry &= old;
  }
}

}  // namespace heatbath::HB_LANES
