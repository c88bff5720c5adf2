#pragma once

#include <span>

#include "host/infer/elimination_order.hpp"

namespace heatbath {

struct TableMarginals {
  double log_z = 0;
  Lists<double> chances;  ///< Of each entry.
};

/// By elimination in the order of `turns`.
TableMarginals table_marginals(const GraphProblem& problem, std::span<const Turn> turns);

}  // namespace heatbath
