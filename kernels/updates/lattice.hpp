#pragma once

// The heat-bath update of an Ising lattice, and its counts, 32 sites a lane.

#include <array>
#include <concepts>

#include "kernels/jobs/lattice.hpp"
#include "kernels/lanes/bit_planes.hpp"
#include "kernels/updates/lattice_row.hpp"

namespace heatbath::HB_LANES {

/// New spins for the sites in `by_count`, whose element n has those with n pulls of +1. In `odd`,
/// one of those stands for a missing neighbour. The three ways below give the same bits; the later
/// ones tell fewer classes apart.
template <std::size_t Counts>
HB_INLINE Bits draw_spins(const std::array<Bits, Counts>& by_count, Bits odd, bool has_field,
                          const HeatBath& bath, const Random& random) {
  Bits likely{};
  if (any(odd != 0)) {
    std::array<Bits, 2 * Counts - 1> members;
    HB_UNROLL
    for (std::size_t v = 0; v < members.size(); ++v) {
      members[v] = by_count[(v + 1) / 2] & (v % 2 == 1 ? odd : ~odd);
      likely |= members[v] & bath.likely[v];
    }
    return likely ^ draw_bits(members, bath.unlikely, random);
  }
  if (has_field) {
    HB_UNROLL
    for (std::size_t n = 0; n < Counts; ++n) likely |= by_count[n] & bath.likely[2 * n];
    return likely ^ draw_bits<2>(by_count, bath.unlikely, random);
  }
  std::array<Bits, Counts / 2 + 1> by_minority;
  HB_UNROLL
  for (std::size_t n = 0; n < by_minority.size(); ++n) {
    by_minority[n] = by_count[n] | by_count[Counts - 1 - n];
    if (n < Counts / 2) likely |= by_count[Counts - 1 - n];
  }
  return likely ^ draw_bits<2>(by_minority, bath.unlikely, random);
}

template <int Dimensions, bool IsPlain>
HB_INLINE void draw_segment(const DrawLattice& job, int lattice, unsigned segment, int lane) {
  const LatticeGrid& grid = job.lattices.grid;
  const LatticeRow<Dimensions> row(grid, segment);
  std::uint32_t* spins = job.lattices.spins + lattice * grid.words();
  const HeatBath& bath = job.baths[static_cast<unsigned>(lattice) / job.lattices_a_bath];
  const bool has_seams = !IsPlain && grid.has_seams();
  const bool is_open = !IsPlain && !grid.periodic;
  const bool has_field = !IsPlain && job.has_field;
  const std::uint32_t* bonds = IsPlain ? nullptr : job.lattices.bonds;
  const std::uint64_t first_site =
      (2 * std::uint64_t{segment} + job.colour) * LatticeGrid::kSegmentWords;
  const int parity = row.parity_of(job.colour);

  HB_KEEP_ROLLED
  for (int i = row.first() + lane; i < row.end(parity); i += kMaxLanes) {
    const typename LatticeRow<Dimensions>::Place place{parity, i};
    Bits sites = row.sites(place);
    if (has_seams) sites &= job.on_seam ? row.seam(place) : ~row.seam(place);
    if (!any(sites != 0)) continue;

    std::array<Bits, 2 * Dimensions> pulls;
    for_each_constant<2 * Dimensions>(
        [&]<int N>() { pulls[N] = row.template pull<N / 2, N % 2 * 2 - 1>(spins, bonds, place); });
    Bits odd{};
    if (is_open) {
      // Missing neighbours pull up and down by turns, so that two of them cancel.
      for_each_constant<2 * Dimensions>([&]<int N>() {
        const Bits missing = row.template at_end<N / 2, N % 2 * 2 - 1>(place) & sites;
        odd ^= missing;
        pulls[N] = (pulls[N] & ~missing) | (odd & missing);
      });
    }
    const Random random(job.clock, job.stream, lattice, first_site + (i - row.first()));
    const Bits drawn = draw_spins(split_by_count(pulls, sites), odd, has_field, bath, random);

    // Across a seam of z, another tile may read this word meanwhile, but only a bit that stays.
    std::uint32_t* word = spins + row.word(place);
    store_where(sites != 0, word, has_seams ? (load(word) & ~sites) | drawn : drawn);
  }
}

template <int Dimensions>
HB_INLINE void count_segment(const Lattices& lattices, int lattice, unsigned segment, int lane,
                             Tally& up_spins, Tally& broken_bonds) {
  const LatticeRow<Dimensions> row(lattices.grid, segment);
  const std::uint32_t* spins = lattices.spins + lattice * lattices.grid.words();
  Bits ups{};
  Bits broken{};
  for (int parity = 0; parity < 2; ++parity) {
    HB_KEEP_ROLLED
    for (int i = row.first() + lane; i < row.end(parity); i += kMaxLanes) {
      const typename LatticeRow<Dimensions>::Place place{parity, i};
      const Bits sites = row.sites(place);
      const Bits own = load(spins + row.word(place));
      ups += count_ones(own & sites);
      for_each_constant<Dimensions>([&]<int Axis>() {
        const Bits bonded =
            lattices.grid.periodic ? sites : sites & ~row.template at_end<Axis, 1>(place);
        broken +=
            count_ones((own ^ row.template pull<Axis, 1>(spins, lattices.bonds, place)) & bonded);
      });
    }
  }
  up_spins += widen(ups);
  broken_bonds += widen(broken);
}

/// Each segment of a tile has kMaxLanes lanes, which step along it together.
template <std::derived_from<DrawLattice> Draw, int Dimensions, class Team>
HB_INLINE void work(const InDimensions<Draw, Dimensions>& job, int tile, const Team& team) {
  const auto segments = static_cast<unsigned>(job.lattices.grid.segments());
  team.for_each(LatticeGrid::kTileSegments * kMaxLanes, [&](unsigned i) {
    const unsigned number = tile * LatticeGrid::kTileSegments + i / kMaxLanes;
    const auto lattice = static_cast<int>(number / segments);
    if (lattice >= job.lattices.count) return;
    draw_segment<Dimensions, std::same_as<Draw, DrawPlainLattice>>(job, lattice, number % segments,
                                                                   i % kMaxLanes);
  });
}

template <int Dimensions, class Team>
HB_INLINE void work(const InDimensions<CountLattice, Dimensions>& job, int tile, const Team& team) {
  const int lattice = tile / job.tiles_a_lattice();
  const int first_segment = tile % job.tiles_a_lattice() * LatticeGrid::kTileSegments;
  Tally up_spins{};
  Tally broken_bonds{};
  team.for_each(LatticeGrid::kTileSegments * kMaxLanes, [&](unsigned i) {
    const unsigned segment = first_segment + i / kMaxLanes;
    if (segment >= job.lattices.grid.segments()) return;
    count_segment<Dimensions>(job.lattices, lattice, segment, i % kMaxLanes, up_spins,
                              broken_bonds);
  });
  team.add(job.counts[lattice].up_spins, up_spins);
  team.add(job.counts[lattice].broken_bonds, broken_bonds);
}

}  // namespace heatbath::HB_LANES
