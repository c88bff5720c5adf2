#pragma once

#include <vector>

#include "host/graph/elimination_order.hpp"

namespace heatbath {

struct TableMarginals {
  double log_z = 0;
  std::vector<std::vector<double>> chances;  ///< Of each entry. Empty for a table on no variable.
};

/// Of `tables` on the variables of `model`, by elimination in the order of `turns`.
TableMarginals table_marginals(const FactorGraph& model, std::vector<Turn> turns,
                               std::vector<LogTable> tables);

}  // namespace heatbath
