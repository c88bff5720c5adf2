#pragma once

// The heat-bath update of an Ising lattice, and its counts, 32 sites a lane.

#include <array>
#include <type_traits>

#include "kernels/jobs/ising.hpp"
#include "kernels/lanes/bit_planes.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Bits signs_at(const StripLanes& lanes, const std::uint32_t* signs, int degree, int n,
                        int i) {
  return load(lanes.in_blocks(signs, degree, i) + n * kMaxLanes);
}

/// Where the neighbour on link n pulls a site towards a set bit.
HB_INLINE Bits pull(const StripLanes& lanes, const std::uint32_t* signs, int degree, int n, int i) {
  return lanes.neighbours(n, i) ^
         (signs == nullptr ? Bits{} : signs_at(lanes, signs, degree, n, i));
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

/// Most strips are simple and have no field. Their loop is compiled with no test for the others.
template <int Degree, bool HasSigns>
HB_INLINE void draw_simple_strip(const IsingJob& job, const StripLanes& lanes) {
  // A GPU keeps the chances that it uses in registers.
  const std::conditional_t<kLoadsEarly, IsingBath, const IsingBath&> bath = job.baths[lanes.beta()];
  const Random random = lanes.random(job.clock, job.stream);
  const auto rows = lanes.simple_rows<Degree>();
  struct Words {
    std::array<Bits, Degree> around;
    std::array<Bits, Degree> signs;
  };
  const auto fetch = [&](int i) {
    Words words;
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) {
      words.around[n] = load(rows[n] + i);
      words.signs[n] = HasSigns ? signs_at(lanes, job.bonds.signs, Degree, n, i) : Bits{};
    }
    return words;
  };
  lanes.walk_with<2>(random, fetch, [&](int i, const Words& words, const auto& blocks) {
    std::array<Bits, Degree> votes;
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) votes[n] = words.around[n] ^ words.signs[n];
    const std::array<Bits, Degree> pulls = more_than(votes);
    lanes.write(i, draw_bits(random.ahead(i), blocks, [&](const auto& bits_of, Bits coins) {
                  return pick_symmetric(pulls, bath, bits_of, coins);
                }));
  });
}

template <int Degree>
HB_INLINE void draw_any_strip(const IsingJob& job, const StripLanes& lanes) {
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
  lanes.walk_with<2>(random, [&](int i, const auto& blocks) {
    std::array<Bits, Degree> votes;
    HB_UNROLL
    for (int n = 0; n < Degree; ++n) {
      votes[n] = pull(lanes, job.bonds.signs, Degree, n, i) | stand_ins[n];
    }
    const std::array<Bits, Degree> pulls = more_than(votes);
    lanes.write(i, draw_bits(random.ahead(i), blocks, [&](const auto& bits_of, Bits coins) {
                  if (!job.has_field && odd == 0)
                    return pick_symmetric(pulls, bath, bits_of, coins);
                  return pick_any(pulls, odd, bath, bits_of);
                }));
  });
}

template <int Degree, class Team>
HB_INLINE void work(const DrawIsing<Degree>& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    if (!lanes.stencil().is_simple || job.has_field) return draw_any_strip<Degree>(job, lanes);
    if (job.bonds.signs != nullptr) return draw_simple_strip<Degree, true>(job, lanes);
    draw_simple_strip<Degree, false>(job, lanes);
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

/// The broken ones of each site's first `Links` bonds, and the set bits.
template <int Links>
HB_INLINE std::array<Bits, 2> count_spins(const CountIsing& job, const StripLanes& lanes) {
  const auto count = [&](const auto& broken_on) {
    return sum_over_words(lanes, [&](int i) {
      const Bits own = load(lanes.word(i));
      const Bits sites = lanes.sites(i);
      Bits broken{};
      HB_UNROLL
      for (int n = 0; n < Links; ++n) broken += ones_in_bytes(broken_on(own, n, i) & sites);
      return std::array{sum_of_bytes(broken), count_ones(own & sites)};
    });
  };
  if (lanes.stencil().is_simple && job.bonds.signs == nullptr) {
    const auto rows = lanes.simple_rows<Links>();
    return count([&](Bits own, int n, int i) { return own ^ load(rows[n] + i); });
  }
  return count([&](Bits own, int n, int i) {
    return (own ^ pull(lanes, job.bonds.signs, 2 * Links, n, i)) & lanes.link(n).present();
  });
}

template <class Team>
HB_INLINE void work(const CountIsing& job, int tile, const Team& team) {
  const auto count = [&](int first, int second, const auto& sums_of) {
    count_over_strips(job, tile, team, job.counts, std::array{first, second}, sums_of);
  };
  if (job.bonds.weights != nullptr) {
    count(LatticeCounts::kBonds, LatticeCounts::kFine, [&](const StripLanes& lanes) {
      return sum_over_words(lanes, [&](int i) {
        return coarse_and_fine(weigh_bonds(job, lanes, i) / CountIsing::kWeightUnit);
      });
    });
  }
  count(LatticeCounts::kBonds, LatticeCounts::of_label(1), [&](const StripLanes& lanes) {
    if (job.bonds.weights != nullptr) return count_spins<0>(job, lanes);
    if (job.lattices.degree == 2) return count_spins<1>(job, lanes);
    return job.lattices.degree == 4 ? count_spins<2>(job, lanes) : count_spins<3>(job, lanes);
  });
}

}  // namespace heatbath::HB_LANES
