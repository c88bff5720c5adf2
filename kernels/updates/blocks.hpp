#pragma once

#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/tables.hpp"

namespace heatbath::HB_LANES {

/// The work of some lanes on one batch of DrawBlocks.
class BlockDrawer {
 public:
  using Turn = DrawBlocks::Turn;

  HB_INLINE BlockDrawer(const DrawBlocks& job, int group, int batch, int lane)
      : job_(job),
        words_(job.replicas.lane(group, lane)),
        cells_(job.cells + (group * job.cells_a_group + job.first_cells[batch]) * kMaxLanes + lane),
        log2_weight_(log2_weight_of_unit(job.heat, job.replicas, group)),
        random_(job.heat.clock, Stream::graph, job.replicas.among_all(group), lane) {}

  /// Returns the places that the lookups have not used.
  [[nodiscard]] HB_INLINE const std::uint32_t* look_up(const Turn& turn) const {
    const std::uint32_t* places = job_.places + turn.first_place;
    const float* energies = job_.energies;
    const auto penalty = splat<Float>(job_.penalty);
    int first = 0;
    int end = 0;
    for (int i = 0; i < turn.lookups; ++i) {
      const Lookup lookup = job_.lookups[turn.first_lookup + i];
      const Bits start = sum_of_terms(job_.terms + lookup.first_term, lookup.terms, words_);
      if (!lookup.adds) first = end;
      end = first + static_cast<int>(lookup.entries);
      for (int cell = first; cell < end; ++cell) {
        const Float entry = entry_of(lookup, energies, start + *places++);
        set(cell,
            fma(entry < 0 ? penalty : entry, log2_weight_, lookup.adds ? get(cell) : Float{}));
      }
    }
    return places;
  }

  /// A message is taken relative to its first row, so that it does not grow along a block.
  HB_INLINE void sum_out(const Turn& turn, const std::uint32_t* places) const {
    Float origin{};
    for (int row = 0; row < turn.rows; ++row) {
      const Float total =
          turn.states == 2 ? sum_two(turn, row, places) : sum_many(turn, row, places);
      if (row == 0) origin = total;
      set(turn.message + row, total - origin);
    }
  }

  /// After the turn's later neighbours have been drawn.
  HB_INLINE void draw_after_sum(const Turn& turn) {
    const Int row = as_int(sum_of_terms(job_.terms + turn.first_term, turn.terms, words_));
    const Int first = row * ((turn.states == 2 ? 1 : turn.states) * kMaxLanes) + lane_index();
    const auto sum = [&](int state) { return gather(cell_at(turn.sums + state), first); };
    if (turn.states == 2) return draw_two(turn, sum(0));
    for (int state = 0; state < turn.states; ++state) set(state, sum(state));
    draw_many(turn);
  }

  /// A block of one, whose lookups have left the whole of its weights.
  HB_INLINE void draw_site(const Turn& turn) {
    if (turn.states == 2) return draw_two(turn, get(1) - get(0));
    draw_many(turn);
  }

 private:
  [[nodiscard]] HB_INLINE float* cell_at(std::int64_t cell) const {
    return cells_ + cell * kMaxLanes;
  }
  [[nodiscard]] HB_INLINE Float get(std::int64_t cell) const { return load(cell_at(cell)); }
  HB_INLINE void set(std::int64_t cell, Float value) const { store(cell_at(cell), value); }

  /// The places come input by input, with the two states side by side.
  HB_INLINE Float sum_two(const Turn& turn, int row, const std::uint32_t*& places) const {
    Float zero = get(places[0]);
    Float one = get(places[1]);
    places += 2;
    for (int input = 1; input < turn.inputs; ++input, places += 2) {
      zero += get(places[0]);
      one += get(places[1]);
    }
    set(turn.sums + row, one - zero);
    return (one > zero ? one : zero) + log2_of_one_plus(weight_of(-abs(one - zero)));
  }

  HB_INLINE Float sum_many(const Turn& turn, int row, const std::uint32_t*& places) const {
    const int first = turn.sums + row * turn.states;
    auto top = splat<Float>(-kInfinity);
    for (int state = 0; state < turn.states; ++state) {
      Float sum{};
      for (int input = 0; input < turn.inputs; ++input) {
        sum += get(places[input * turn.states + state]);
      }
      set(first + state, sum);
      top = sum > top ? sum : top;
    }
    places += turn.inputs * turn.states;
    Float total{};
    for (int state = 0; state < turn.states; ++state) total += weight_of(get(first + state) - top);
    return fma(log(total), kLog2E, top);
  }

  HB_INLINE void draw_two(const Turn& turn, Float log2_odds) {
    store(words_ + turn.word, count_if(bernoulli(log2_odds, next_bits(turn)), Bits{}));
  }

  /// From the first cells.
  HB_INLINE void draw_many(const Turn& turn) {
    Float top = get(0);
    for (int state = 1; state < turn.states; ++state) top = get(state) > top ? get(state) : top;
    Float total{};
    for (int state = 0; state < turn.states; ++state) {
      total += weight_of(get(state) - top);
      set(state, total);
    }
    const Float target = uniform(next_bits(turn)) * total;
    Bits drawn{};
    for (int state = 0; state + 1 < turn.states; ++state) {
      drawn = count_if(get(state) < target, drawn);
    }
    store(words_ + turn.word, drawn);
  }

  HB_INLINE static Float weight_of(Float log2_weight) { return exp2(max(log2_weight, -100)); }

  /// Every fourth variable's block of words serves it and the three that are drawn next.
  HB_INLINE Bits next_bits(const Turn& turn) {
    spare_ = draws_++ % 4 == 0 ? random_.ahead(turn.word)()
                               : RandomWords{spare_[1], spare_[2], spare_[3], spare_[3]};
    return spare_[0];
  }

  const DrawBlocks& job_;
  std::uint32_t* words_;
  float* cells_;
  float log2_weight_;
  Random random_;
  RandomWords spare_{};
  unsigned draws_ = 0;
};

template <class Team>
HB_INLINE void work(const DrawBlocks& job, int tile, const Team& team) {
  for_each_batch(job, tile, team, [&](int group, int batch, int lane) {
    BlockDrawer drawer(job, group, batch, lane);
    for (int i = job.batch_starts[batch], end = job.batch_starts[batch + 1]; i < end; ++i) {
      const DrawBlocks::Turn turn = job.turns[i];
      const std::uint32_t* places = drawer.look_up(turn);
      if (turn.block_turns == 1) {
        drawer.draw_site(turn);
        continue;
      }
      drawer.sum_out(turn, places);
      for (int back = 0; back < turn.block_turns; ++back)
        drawer.draw_after_sum(job.turns[i - back]);
    }
  });
}

}  // namespace heatbath::HB_LANES
