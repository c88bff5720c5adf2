#pragma once

// The heat-bath update of a two-colour picture under an Ising prior, 32 sites a lane.

#include <array>

#include "kernels/jobs/spins.hpp"
#include "kernels/lanes/bit_planes.hpp"
#include "kernels/lanes/items.hpp"
#include "kernels/lanes/math.hpp"

namespace heatbath::HB_LANES {

/// The four neighbours of the sites in one word of a quarter.
HB_INLINE std::array<Bits, 4> neighbours(const SpinGrid& grid, const std::uint32_t* lattice,
                                         int quarter, int word) {
  const std::uint32_t* beside = lattice + grid.start(quarter ^ 1) + word;
  const std::uint32_t* across = lattice + grid.start(quarter ^ 2) + word;
  const Bits level = load(beside);
  const Bits shifted = (quarter & 1) != 0 ? level >> 1 | load(beside + 1) << 31
                                          : level << 1 | load(beside - 1) >> 31;
  const int next_row = (quarter & 2) != 0 ? grid.row_words() : -grid.row_words();
  return {level, shifted, load(across), load(across + next_row)};
}

template <class Team>
HB_INLINE void work(const DrawSpins& job, int tile, const Team& team) {
  const SpinGrid& grid = job.grid;
  const int strip = tile / job.tiles_a_quarter();
  const int replica = job.first_replica + strip / 2;
  const int quarter = strip % 2 == 0 ? job.colour : 3 - job.colour;
  const int first_word = tile % job.tiles_a_quarter() * DrawSpins::kTileWords;
  std::uint32_t* spins = job.spins + replica * grid.size();
  Parameter* parameters = job.parameters + std::int64_t{replica} * DrawSpins::kParameters;

  // A neighbour casts two votes for a flip if it differs from the site's datum, none if it agrees,
  // and one if it lies off the edge. With v votes the log odds are logit(flip rate) + 2 J (v - 4).
  auto& chances = team.template scratch<std::array<Chance, kMaxLanes>>();
  team.for_each(kMaxLanes, [&](int votes) {
    const float twice_coupling = -0.5F * parameters[DrawSpins::kBonds].value;
    const Float chance = logistic(fma(min(to_float(count_from(votes - 4)), 4), twice_coupling,
                                      parameters[DrawSpins::kFlips].value));
    const LaneWords fractions = words_of(as_bits(to_int(min(chance, 1.0F - 0x1p-24F) * 0x1p31F)));
    for (int lane = 0; lane < kLanes; ++lane)
      chances[votes + lane] = Chance::of(2 * fractions[lane]);
  });
  team.sync();

  Tally flips{};
  Tally broken_bonds{};
  team.for_each(next_part(grid.words() - first_word, DrawSpins::kTileWords), [&](int i) {
    const int word = first_word + i;
    const int place = grid.start(quarter) + word;
    const Bits sites = load(job.inside + place);
    const Bits data = load(job.data + place);
    const auto around = neighbours(grid, spins, quarter, word);
    const auto exists = neighbours(grid, job.inside, quarter, word);
    std::array<Bits, 8> votes;
    HB_UNROLL
    for (int n = 0; n < 4; ++n) {
      votes[n] = (around[n] ^ data) & exists[n];
      votes[n + 4] = votes[n] | ~exists[n];
    }
    const std::array<Bits, 8> for_a_flip = more_than(votes);
    const auto pick = [&](const auto& bits_of, Bits /*coins*/) {
      return by_count(for_a_flip, [&](int n) { return bits_of(chances[n]); });
    };
    const Bits flipped = sites & draw_bits(Random(job.clock, Stream::spins, replica, place), pick);
    store(spins + place, data ^ flipped);

    flips += widen(count_ones(flipped));
    if (job.colour == 1) {
      HB_UNROLL
      for (int n = 0; n < 4; ++n) {
        broken_bonds += widen(count_ones((votes[n] ^ flipped) & exists[n] & sites));
      }
    }
    if (const BitCounters& counts = job.flip_counts; counts.words != nullptr) {
      increment(counts.words + grid.size() * counts.planes * replica + place, grid.size(),
                counts.planes, flipped);
    }
  });
  team.add(parameters[DrawSpins::kFlips].statistic, flips);
  if (job.colour == 1) team.add(parameters[DrawSpins::kBonds].statistic, broken_bonds);
}

}  // namespace heatbath::HB_LANES
