#pragma once

// Table potentials, with the states of a replica in whole words.

#include <cstdint>

#include "kernels/jobs/replicas.hpp"

namespace heatbath {

/// Reads a table of energies at a place that some variables' states decide.
struct alignas(16) Lookup {
  /// The energies are from 0 to 1, or this for an entry of 0. Any 8 after a table may be read.
  static constexpr float kForbidden = -1;

  /// A variable's state times a stride.
  struct alignas(8) Term {
    std::uint32_t word;  ///< Its row times kMaxLanes.
    std::uint32_t stride;
  };

  std::uint32_t table;  ///< Where its energies start.
  std::uint32_t first_term;
  std::uint16_t terms;
  std::uint8_t eights;  ///< How many eights of entries the table has, up to 255.
  bool adds;            ///< To the cells of the lookup before, instead of filling the next ones.

  /// How many entries it takes, at so many of a turn's places from there.
  std::uint32_t entries;
};

/// Leaves the parts of each replica's energy. The items are lookups of one entry.
struct WeighTables : OnBatches {
  const float* energies;
  const Lookup* lookups;
  const Lookup::Term* terms;
  PartialSums parts;
};

/// Redraws blocks of variables, each exactly given the rest: its variables are summed out one by
/// one, and then drawn in reverse. A single site is a block of one. The items are turns, and a
/// batch has whole blocks. It works in cells, each a row of base-2 logarithms of weights.
struct DrawBlocks : OnBatches {
  /// One variable's turn. Its lookups fill the first cells. Then for each state of its later
  /// neighbours (a row) and of its own, it sums `inputs` cells, which its places name.
  struct Turn {
    std::uint32_t word;
    int states;
    std::uint32_t first_lookup;
    int lookups;
    std::uint32_t first_place;
    int inputs;
    int rows;
    int sums;     ///< The cells that keep those sums; with two states, their difference.
    int message;  ///< The cells that take each row's total.

    /// The terms whose sum is the row.
    std::uint32_t first_term;
    int terms;

    /// In the last turn of a block, which has one row, the number of turns. Otherwise 0.
    int block_turns;
  };

  const float* energies;
  float penalty;  ///< The energy of an entry of 0.
  const Turn* turns;
  const Lookup* lookups;
  const Lookup::Term* terms;
  const std::uint32_t* places;

  float* cells;
  std::int64_t cells_a_group;
  const std::int64_t* first_cells;  ///< Of each batch.
  Heat heat;
};

}  // namespace heatbath
