#pragma once

#include <vector>

#include "host/infer/elimination_order.hpp"

namespace heatbath {

struct TableMarginals {
  double log_z = 0;
  std::vector<std::vector<double>> chances;  ///< Of each entry. Empty for a table on no variable.
};

/// By elimination in the order of `turns`.
TableMarginals table_marginals(const GraphProblem& problem, std::vector<Turn> turns);

}  // namespace heatbath
