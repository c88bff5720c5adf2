#pragma once

// How a team walks the strips of a tile, and sums over them.

#include <array>
#include <cstdint>

#include "kernels/jobs/lattice.hpp"
#include "kernels/lanes/items.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// Lanes that take the words `lane`, `lane + step` and so on of a strip. `i` counts from its start.
class StripLanes {
 public:
  HB_INLINE StripLanes(const OnStrips& job, int group, const Strip& strip, int lane, int step)
      : strip_(strip),
        stencil_(job.lattices.stencils[strip.stencil]),
        links_(job.lattices.links + strip.stencil * job.lattices.degree),
        words_(held(job.lattices.words + group * job.lattices.group_words + strip.first)),
        group_(group),
        beta_(static_cast<int>(among_all(job, group) / job.lattices.groups_a_beta)),
        chain_(among_all(job, group) * OnStrips::kMaxColours + job.colour),
        first_word_(job.lattices.first_word),
        lane_(lane),
        step_(step) {}

  [[nodiscard]] HB_INLINE int group() const { return group_; }
  [[nodiscard]] HB_INLINE int beta() const { return beta_; }
  [[nodiscard]] HB_INLINE const Stencil& stencil() const { return stencil_; }
  [[nodiscard]] HB_INLINE const Link& link(int n) const { return links_[n]; }

  /// The word's place in its group.
  [[nodiscard]] HB_INLINE std::int64_t index(int i) const { return strip_.first + i; }
  [[nodiscard]] HB_INLINE std::uint32_t* word(int i) const { return words_ + i; }

  template <class Body>
  HB_INLINE void walk(const Body& body) const {
    HB_KEEP_ROLLED
    for (int i = lane_; i < strip_.words; i += step_) body(i);
  }

  /// For a body that only reads, so that a GPU can have the loads of several steps under way.
  template <class Body>
  HB_INLINE void read_through(const Body& body) const {
    HB_UNROLL_FOUR_ON_GPU
    for (int i = lane_; i < strip_.words; i += step_) body(i);
  }

  /// Calls `body(i, blocks)` with the first N blocks of random numbers at i. A CPU makes those of a
  /// few steps at once, since one step's rounds would leave it waiting for their results.
  template <std::size_t N, class Body>
  HB_INLINE void walk_with(const Random& random, const Body& body) const {
    constexpr int kSteps = kLanes == 1 ? 1 : kLanes / 2 / N;
    HB_KEEP_ROLLED
    for (int first = lane_; first < strip_.words;) {
      std::array<std::array<RandomWords, N>, kSteps> blocks;
      const int steps = first + (kSteps - 1) * step_ < strip_.words ? kSteps : 1;
      if (steps == kSteps) {
        blocks = random.ahead(first).template blocks<N, kSteps>(step_);
      } else {
        blocks[0] = random.ahead(first).template blocks<N>();
      }
      HB_UNROLL_ON_GPU
      for (int step = 0; step < steps; ++step, first += step_) body(first, blocks[step]);
    }
  }

  /// The same with `body(i, fetch(i), blocks)`. A GPU has the fetches of two steps under way while
  /// it makes their blocks, so `fetch` must read nothing that `body` changes.
  template <std::size_t N, class Fetch, class Body>
  HB_INLINE void walk_with(const Random& random, const Fetch& fetch, const Body& body) const {
    StripLanes rest = *this;
    HB_KEEP_ROLLED
    for (int& i = rest.lane_; kLoadsEarly && i + step_ < strip_.words; i += 2 * step_) {
      const std::array fetched{fetch(i), fetch(i + step_)};
      const auto blocks = random.ahead(i).template blocks<N, 2>(step_);
      body(i, fetched[0], blocks[0]);
      body(i + step_, fetched[1], blocks[1]);
    }
    rest.walk_with<N>(random, [&](int i, const auto& blocks) { body(i, fetch(i), blocks); });
  }

  /// How many lanes are not past the strip's end.
  [[nodiscard]] HB_INLINE int inside(int i) const {
    return kLanes == 1 || strip_.words - i > kLanes ? kLanes : strip_.words - i;
  }

  /// The strip's sites, of which lanes past its end have none.
  [[nodiscard]] HB_INLINE Bits sites(int i) const {
    return is_inside(i) ? splat<Bits>(stencil_.sites) : Bits{};
  }

  /// The slots without a neighbour are 0, and those that are not sites are anything.
  [[nodiscard]] HB_INLINE Bits neighbours(int n, int i) const {
    const std::array<Link::Part, 2>& parts = links_[n].parts;
    const Bits first = load(word(i) + parts[0].offset);
    if (!kLoadsEarly && stencil_.is_simple) return first;
    const Bits some = rotate_down(first, parts[0].turn) & parts[0].mask;
    if (!kLoadsEarly && parts[1].mask == 0) return some;
    return some | (rotate_down(load(word(i) + parts[1].offset), parts[1].turn) & parts[1].mask);
  }

  /// Where the first N links of a simple strip lead from i = 0.
  template <int N>
  [[nodiscard]] HB_INLINE std::array<const std::uint32_t*, N> simple_rows() const {
    std::array<const std::uint32_t*, N> rows;
    HB_UNROLL
    for (int n = 0; n < N; ++n) rows[n] = held(word(0) + links_[n].parts[0].offset);
    return rows;
  }

  /// Row 0 of these lanes in an array of blocks. Each next row is kMaxLanes further on.
  template <class T>
  [[nodiscard]] HB_INLINE T* in_blocks(T* blocks, int rows, int i) const {
    const int lane = step_ == kMaxLanes ? lane_ : i & (kMaxLanes - 1);
    return blocks + std::int64_t{strip_.block} * kMaxLanes * rows + ((i - lane) * rows + lane);
  }

  /// The random numbers at i = 0.
  [[nodiscard]] HB_INLINE Random random(const Clock& clock, Stream stream) const {
    return {clock, stream, chain_, static_cast<std::uint64_t>(first_word_ + strip_.first)};
  }

  /// Across a seam, another tile may read this word meanwhile, but only a slot that stays.
  HB_INLINE void write(int i, Bits drawn) const {
    const Bits others = stencil_.is_simple ? Bits{} : load(word(i)) & ~stencil_.sites;
    store_where(is_inside(i), word(i), (drawn & stencil_.sites) | others);
  }

 private:
  [[nodiscard]] HB_INLINE static std::uint32_t among_all(const OnStrips& job, int group) {
    return job.lattices.first_group + group;
  }

  [[nodiscard]] HB_INLINE Mask is_inside(int i) const {
    return kLanes == 1 ? splat<Int>(0) == 0 : count_from(i) < int{strip_.words};
  }

  Strip strip_;
  Stencil stencil_;
  const Link* links_;
  std::uint32_t* words_;
  int group_;
  int beta_;
  std::uint32_t chain_;
  std::int64_t first_word_;
  int lane_;
  int step_;
};

/// Calls `body(lanes)` for the lanes from `i` of a tile, if they have a strip.
template <int TileStrips, class Body>
HB_INLINE void with_strip(const TiledStrips<TileStrips>& job, unsigned tile, unsigned i, int step,
                          const Body& body) {
  const unsigned tiles = job.tiles_a_group();
  const auto strip = static_cast<int>(tile % tiles * TileStrips + i / kMaxLanes);
  if (strip < job.count)
    body(StripLanes(job, tile / tiles, job.strips[strip], i % kMaxLanes, step));
}

template <class Team, class Body>
HB_INLINE void for_each_strip(const StripJob& job, int tile, const Team& team, const Body& body) {
  team.for_each(StripJob::kTileStrips * kMaxLanes, [&](int i) {
    // Lanes that take turns read memory in order if one vector walks the whole strip.
    if (!Team::kTakesTurns) with_strip(job, tile, i, kMaxLanes, body);
    if (Team::kTakesTurns && i % kMaxLanes == 0) with_strip(job, tile, i, kLanes, body);
  });
}

/// The sums of the two values of `terms(i)` over the lanes' words. A term is below 2^18 in size, so
/// a tile's sum fits an int.
template <class Terms>
HB_INLINE std::array<Bits, 2> sum_over_words(const StripLanes& lanes, const Terms& terms) {
  std::array<Bits, 2> sums{};
  lanes.read_through([&](int i) {
    const std::array<Bits, 2> values = terms(i);
    sums = {sums[0] + values[0], sums[1] + values[1]};
  });
  return sums;
}

/// Adds the two values of `sums_of(lanes)`, summed over a tile, to two of each lattice's counts.
template <class Team, class Sums>
HB_INLINE void count_over_strips(const CountingJob& job, int tile, const Team& team,
                                 const LatticeCounts& counts, std::array<int, 2> quantities,
                                 const Sums& sums_of) {
  constexpr int kTerms = 2;
  constexpr int kTileLanes = CountingJob::kTileStrips * kMaxLanes;
  auto& rows = team.template scratch<std::array<std::array<std::uint32_t, kTileLanes>, kTerms>>();
  team.for_each(kTileLanes, [&](int lane) {
    std::array<Bits, kTerms> sums{};
    with_strip(job, tile, lane, kMaxLanes, [&](const StripLanes& lanes) { sums = sums_of(lanes); });
    HB_UNROLL
    for (int n = 0; n < kTerms; ++n) store(&rows[n][lane], sums[n]);
  });
  team.sync();
  team.for_each(kTerms * kMaxLanes, [&](unsigned i) {
    std::uint32_t* column = &rows[i / kMaxLanes][i % kMaxLanes];
    Bits sum{};
    HB_UNROLL
    for (int lane = 0; lane < kTileLanes; lane += kMaxLanes) sum += load(column + lane);
    store(column, sum);
  });
  team.sync();
  const int width = job.lattices.width;
  const std::int64_t first_lattice = std::int64_t{tile / job.tiles_a_group()} * width;
  for_each_item(team, width, [&](int chain) {
    HB_UNROLL
    for (int n = 0; n < kTerms; ++n) {
      std::uint32_t sum = 0;
      for (int lane = chain; lane < kMaxLanes; lane += width) sum += rows[n][lane];
      if (sum == 0) continue;
      add_shared(counts.at(quantities[n], first_lattice + chain), static_cast<std::int32_t>(sum),
                 job.tiles_a_group() > 1);
    }
  });
  team.sync();
}

/// A word's cost as terms for LatticeCounts::kBonds and kFine.
HB_INLINE std::array<Bits, 2> coarse_and_fine(Float units) {
  const Int coarse = to_int(units);
  return {as_bits(coarse), as_bits(to_int((units - to_float(coarse)) / LatticeCounts::kFineUnit))};
}

}  // namespace heatbath::HB_LANES
