#pragma once

#include <cstdint>
#include <vector>

#include "host/infer/batching.hpp"
#include "host/infer/sweep_design.hpp"

namespace heatbath {

/// Lookups into a problem's tables, which lie end to end as its logs do, and are followed by zeros.
struct Lookups {
  /// Adds a lookup whose terms are the table's variables that are not `inside`.
  Lookup& add(const GraphProblem& problem, std::size_t table, const std::vector<bool>& inside);

  /// Adds the terms that give a state's place in a table on this scope. Returns their number.
  int add_terms(const GraphProblem& problem, std::span<const int> scope,
                const std::vector<bool>& inside);

  std::vector<Lookup> lookups;
  std::vector<Lookup::Term> terms;
};

/// The tables that DrawBlocks follows for one pass.
struct BlockProgram : Lookups {
  BlockProgram(const GraphProblem& problem, const Pass& pass);

  std::vector<DrawBlocks::Turn> turns;
  std::vector<std::uint32_t> places;
  Batching batching;
  std::vector<std::int64_t> first_cells;
  std::int64_t cells = 0;  ///< That a group needs.
};

}  // namespace heatbath
