#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/infer/problem.hpp"

namespace heatbath {

/// A variable's turn, with the neighbours that it then has left.
struct Turn {
  int variable;
  std::vector<int> neighbours;
};

struct EliminationOrder {
  std::vector<Turn> turns;
  double entries = 0;          ///< Of the tables on each variable and its neighbours, summed.
  double message_entries = 0;  ///< The same without the variable.

  void add(Turn turn, std::span<const int> cardinalities);
};

/// An order for the free variables: the cheaper of fewest new edges first, and the model's own
/// order, which suits grids. None if both take more than `most_entries`.
std::optional<EliminationOrder> elimination_order(const GraphProblem& problem,
                                                  const NeighbourGraph& graph, double most_entries);

/// Turns for as many of the variables that are left as can go, given all the others, with no turn's
/// table over its variable's budget. Where none can, the one with the most neighbours times `odds`
/// is cut out, and stays left.
std::vector<Turn> bounded_order(const GraphProblem& problem, const NeighbourGraph& graph,
                                std::vector<bool>& is_left, std::span<const double> budgets,
                                std::span<const double> odds);

}  // namespace heatbath
