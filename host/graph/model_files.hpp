#pragma once

#include <vector>

#include "heatbath/graph.hpp"
#include "host/graph/scanner.hpp"

namespace heatbath {

bool is_uai(Scanner scanner);
FactorGraph read_uai(Scanner& scanner);
std::vector<Observation> read_evidence(Scanner& scanner, const FactorGraph& model);

/// Reads a dimod COO, qbsolv or Gset file.
QuadraticEnergy read_edge_list(Scanner& scanner);

}  // namespace heatbath
