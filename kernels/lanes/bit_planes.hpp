#pragma once

// Arithmetic on 32 sites a lane, one in each bit of a word.

#include <array>
#include <cstdint>

#include "kernels/jobs/chance.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// `ones` where a bit of `which` is set, and `zeros` where it is not.
HB_INLINE Bits choose(Bits which, Bits ones, Bits zeros) {
  return zeros ^ (which & (ones ^ zeros));
}

HB_INLINE Bits lowest_of_each_byte(Bits x) { return x & ~((x | 0x80808080) - kEachByte); }

/// Draws 32 independent bits, each with a chance of its own, from 8 random words. A site tosses
/// coins until one shows 0. That is toss d with probability 2^-(d + 1), and the site then takes
/// digit d of its chance. No random bit serves two sites.
///
/// `pick(bits_of, coins)` must give each site its bit from `bits_of(chance)` for the site's chance,
/// or from `coins` if that is one half. It may be called more than once. `blocks` are the first two
/// of `random`.
template <class Pick>
HB_INLINE Bits draw_bits(const Random& random, const std::array<RandomWords, 2>& blocks,
                         const Pick& pick) {
  const auto toss = [&](int d) { return blocks[d / 4][d % 4]; };
  Bits tossing = toss(0);
  HB_UNROLL
  for (int d = 1; d < Chance::kPlanes; ++d) tossing &= toss(d);

  // One site in 128 is still tossing, and the lowest of them in a byte has that byte of the last
  // word to itself.
  const Bits served = lowest_of_each_byte(tossing);
  const Bits last_toss = lowest_of_each_byte(toss(Chance::kPlanes));
  const auto bits_of = [&](const Chance& chance) {
    const std::array changes{splat_four(chance.changes.data()), splat_four(&chance.changes[4])};
    Bits bits = changes[1][2];
    HB_UNROLL
    for (int d = Chance::kPlanes - 2; d >= 0; --d) bits = changes[d / 4][d % 4] ^ (toss(d) & bits);
    return bits ^ (served & bytes_with_a_bit(last_toss & changes[1][3]));
  };
  Bits drawn = pick(bits_of, toss(0));

  // One word in 135 has a site left over, which compares a word of its own with the other digits.
  Bits left = tossing ^ (served & bytes_with_a_bit(last_toss));
  HB_KEEP_ROLLED
  for (std::uint32_t draw = 2; any(left != 0); ++draw) {
    const Bits site = left & -left;
    const Bits tosses = splat<Bits>(Chance::kPlanes) + ((site & served) != 0 ? 8 + Bits{} : Bits{});
    const Bits word = random(draw)[0];
    const auto rest_of = [&](const Chance& chance) {
      return word < splat<Bits>(chance.fraction) << tosses ? site : Bits{};
    };
    drawn = choose(site, pick(rest_of, toss(0)), drawn);
    left ^= site;
  }
  return drawn;
}

template <class Pick>
HB_INLINE Bits draw_bits(const Random& random, const Pick& pick) {
  return draw_bits(random, random.blocks<2>(), pick);
}

/// Element n has the bits that are set in more than n of the votes.
template <std::size_t Votes>
HB_INLINE std::array<Bits, Votes> more_than(const std::array<Bits, Votes>& votes) {
  std::array<Bits, Votes> sorted{};
  HB_UNROLL
  for (std::size_t vote = 0; vote < Votes; ++vote) {
    HB_UNROLL
    for (std::size_t n = vote; n > 0; --n) sorted[n] |= sorted[n - 1] & votes[vote];
    sorted[0] |= votes[vote];
  }
  return sorted;
}

/// Gives a site with n votes its bit from `bits_at(n)`. `counts` is from more_than().
template <std::size_t Votes, class BitsAt>
HB_INLINE Bits by_count(const std::array<Bits, Votes>& counts, const BitsAt& bits_at) {
  Bits bits = bits_at(0);
  HB_UNROLL
  for (std::size_t n = 0; n < Votes; ++n) bits = choose(counts[n], bits_at(n + 1), bits);
  return bits;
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
