#pragma once

// The heat-bath update of an Ising lattice, and its counts, 32 sites a lane.

#include <array>

#include "kernels/jobs/ising.hpp"
#include "kernels/lanes/bit_planes.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

/// Where the neighbour on link n pulls a site towards a set bit.
HB_INLINE Bits pull(const StripLanes& lanes, const std::uint32_t* signs, int degree, int n, int i) {
  const Bits around = lanes.neighbours(n, i);
  if (signs == nullptr) return around;
  return around ^ load(lanes.in_blocks(signs, degree, i) + n * kMaxLanes);
}

/// With no field, a site goes against most of its neighbours with a chance that is the same either
/// way round, which halves the chances to draw.
template <std::size_t Degree, class BitsOf>
HB_INLINE Bits pick_symmetric(const std::array<Bits, Degree>& pulls, const IsingBath& bath,
                              const BitsOf& bits_of, Bits coins) {
  constexpr std::size_t kHalf = Degree / 2;
  std::array<Bits, kHalf> minority;
  HB_UNROLL
  for (std::size_t n = 0; n < kHalf; ++n) minority[n] = pulls[n] & ~pulls[Degree - 1 - n];
  return pulls[kHalf] ^ by_count(minority, [&](std::size_t n) {
           return n == kHalf ? coins : bits_of(bath.chances[2 * n]);
         });
}

/// At the sites in `odd`, one pull towards 0 stands for a missing neighbour.
template <std::size_t Degree, class BitsOf>
HB_INLINE Bits pick_any(const std::array<Bits, Degree>& pulls, std::uint32_t odd,
                        const IsingBath& bath, const BitsOf& bits_of) {
  const Bits even = by_count(pulls, [&](std::size_t n) { return bits_of(bath.chances[2 * n]); });
  if (odd == 0) return even;
  const Bits without_it = by_count(
      pulls, [&](std::size_t n) { return n < Degree ? bits_of(bath.chances[2 * n + 1]) : Bits{}; });
  return choose(splat<Bits>(odd), without_it, even);
}

/// A plain strip is simple, with no field and no signs. Its loop is compiled with no test for them.
template <int Degree, bool IsPlain>
HB_INLINE void draw_strip(const IsingJob& job, const StripLanes& lanes) {
  const IsingBath& bath = job.baths[lanes.beta()];
  const Random random = lanes.random(job.clock, job.stream);

  // Missing neighbours pull one way and the other by turns, so that two of them cancel.
  std::array<std::uint32_t, Degree> stand_ins{};
  std::uint32_t odd = 0;
  if (!lanes.stencil().is_simple) {
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) {
      const std::uint32_t missing = lanes.stencil().sites & ~lanes.link(n).present();
      stand_ins[n] = odd & missing;
      odd ^= missing;
    }
  }
  std::array<const std::uint32_t*, Degree> rows;
  HB_UNROLL
  for (int n = 0; n < Degree; ++n) rows[n] = held(lanes.word(0) + lanes.link(n).parts[0].offset);

  lanes.walk_with<2>(random, [&](int i, const std::array<RandomWords, 2>& blocks) {
    std::array<Bits, Degree> votes;
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) {
      votes[n] =
          IsPlain ? load(rows[n] + i) : pull(lanes, job.bonds.signs, Degree, n, i) | stand_ins[n];
    }
    const std::array<Bits, Degree> pulls = more_than(votes);
    const auto pick = [&](const auto& bits_of, Bits coins) {
      if (IsPlain || (!job.has_field && odd == 0))
        return pick_symmetric(pulls, bath, bits_of, coins);
      return pick_any(pulls, odd, bath, bits_of);
    };
    lanes.write(i, draw_bits(random.ahead(i), blocks, pick));
  });
}

template <int Degree, class Team>
HB_INLINE void work(const DrawIsing<Degree>& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    if (lanes.stencil().is_simple && !job.has_field && job.bonds.signs == nullptr) {
      draw_strip<Degree, true>(job, lanes);
    } else {
      draw_strip<Degree, false>(job, lanes);
    }
  });
}

/// `weight` where the slot's bit is set, and minus that where it is not.
HB_INLINE Float signed_by(Bits bits, int slot, Float weight) {
  return as_float(as_bits(weight) ^ (~bits << (31 - slot) & 1U << 31));
}

template <int Degree>
HB_INLINE void draw_weighted_strip(const IsingJob& job, const StripLanes& lanes) {
  const float slope = job.baths[lanes.beta()].slope;
  const float bias = job.baths[lanes.beta()].bias;
  const Random random = lanes.random(job.clock, job.stream);
  lanes.walk([&](int i) {
    const float* weights = lanes.in_blocks(job.bonds.weights, Degree * kSpinsAWord, i);
    std::array<Bits, Degree> around;
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) around[n] = lanes.neighbours(n, i);
    Bits drawn{};
    HB_KEEP_ROLLED
    for (int first = 0; first < kSpinsAWord; first += 4) {
      if ((lanes.stencil().sites >> first & 15) == 0) continue;
      const RandomWords words = random.ahead(i)(first);
      Bits four{};
      HB_UNROLL
      for (int next = 0; next < 4; ++next) {
        Float sum{};
        HB_UNROLL
        for (int n = 0; n < Degree; ++n) {
          const Float weight = load(weights + ((first + next) * Degree + n) * kMaxLanes);
          sum += signed_by(around[n] >> first, next, weight);
        }
        const Float odds_against = exp(min(max(-fma(slope, sum, bias), -60), 60));
        const Float u = uniform(words[next]);
        four = fma(u, odds_against, u) < 1.0F ? four | 1U << next : four;
      }
      drawn |= four << first;
    }
    lanes.write(i, drawn);
  });
}

template <class Team>
HB_INLINE void work(const DrawWeightedIsing& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    if (job.lattices.degree == 2) return draw_weighted_strip<2>(job, lanes);
    if (job.lattices.degree == 4) return draw_weighted_strip<4>(job, lanes);
    draw_weighted_strip<6>(job, lanes);
  });
}

/// The weights of a word's broken forward bonds, less those of the others.
HB_INLINE Float weigh_bonds(const CountIsing& job, const StripLanes& lanes, int i) {
  const int degree = job.lattices.degree;
  const float* weights = lanes.in_blocks(job.bonds.weights, degree * kSpinsAWord, i);
  Float sum{};
  for (int n = 0; n < degree / 2; ++n) {
    const Bits broken = load(lanes.word(i)) ^ lanes.neighbours(n, i);
    Float along_link{};
    HB_UNROLL
    for (int slot = 0; slot < kSpinsAWord; ++slot) {
      along_link += signed_by(broken, slot, load(weights + (slot * degree + n) * kMaxLanes));
    }
    sum += along_link;
  }
  return sum;
}

template <class Team>
HB_INLINE void work(const CountIsing& job, int tile, const Team& team) {
  const auto count = [&](int first, int second, const auto& terms) {
    count_over_strips(job, tile, team, job.counts, std::array{first, second}, terms);
  };
  if (job.bonds.weights != nullptr) {
    count(LatticeCounts::kBonds, LatticeCounts::kFine, [&](const StripLanes& lanes, int i) {
      return coarse_and_fine(weigh_bonds(job, lanes, i) / CountIsing::kWeightUnit);
    });
  }
  const int degree = job.lattices.degree;
  const int links = job.bonds.weights == nullptr ? degree / 2 : 0;
  count(LatticeCounts::kBonds, LatticeCounts::of_label(1), [&](const StripLanes& lanes, int i) {
    const Bits own = load(lanes.word(i));
    const Bits sites = lanes.sites(i);
    Bits broken{};
    HB_UNROLL
    for (int n = 0; n < kMaxIsingDegree / 2; ++n) {
      if (n >= links) break;
      const Bits differs = own ^ pull(lanes, job.bonds.signs, degree, n, i);
      broken += ones_in_bytes(differs & sites & lanes.link(n).present());
    }
    return std::array{sum_of_bytes(broken), count_ones(own & sites)};
  });
}

}  // namespace heatbath::HB_LANES
