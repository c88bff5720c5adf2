#pragma once

// Arithmetic on 32 sites a lane, one in each bit of a word.

#include <array>
#include <cstdint>

#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// The probabilities of up to 16 classes as 32-bit fractions, spread out so that word [p][c] is
/// all ones if bit p of class c, counted from the top, is set.
struct Thresholds {
  static constexpr int kPlanes = 32;
  std::array<std::array<std::uint32_t, kMaxLanes>, kPlanes> planes;

  /// Sets classes `first` onwards, one a lane.
  HB_INLINE void set(int first, Float probability) {
    const Int fraction = to_int(min(probability, 1.0F - 0x1p-24F) * 0x1p31F);
    for (int plane = 0; plane < kPlanes; ++plane) {
      store(&planes[plane][first], as_bits(as_int(as_bits(fraction) << 1 << plane) >> 31));
    }
  }
};

/// Sets each bit of `members[c]` with the probability of class c. A site's random number is
/// compared with its threshold from the top bit down, and half of the ties end at each plane, so
/// the sites of a word need about 7 planes where 32 random bits each would take 32.
template <std::size_t Classes>
HB_INLINE Bits draw_bits(const std::array<Bits, Classes>& members, const Thresholds& thresholds,
                         const Random& random) {
  Bits below{};
  Bits tied{};
  HB_UNROLL
  for (const Bits& member : members) tied |= member;
  for (int block = 0; block < Thresholds::kPlanes / 4 && any(tied != 0); ++block) {
    const RandomWords words = random(block);
    HB_UNROLL
    for (int i = 0; i < 4; ++i) {
      Bits threshold{};
      HB_UNROLL
      for (std::size_t c = 0; c < Classes; ++c) {
        threshold |= members[c] & thresholds.planes[4 * block + i][c];
      }
      below |= tied & threshold & ~words[i];
      tied &= ~(threshold ^ words[i]);
    }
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
