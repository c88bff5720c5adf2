#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/graph/log_table.hpp"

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
};

/// An order for the variables that are not `known`: the cheaper of fewest new edges first, and the
/// model's own order, which suits grids. None if both take more than `most_entries`.
std::optional<EliminationOrder> elimination_order(const std::vector<LogTable>& tables,
                                                  std::span<const int> cardinalities,
                                                  std::span<const int> known, double most_entries);

}  // namespace heatbath
