#pragma once

#include <string>

#include "heatbath/graph.hpp"

namespace heatbath {

enum class ModelFormat {
  uai,     ///< Any model. A quadratic energy becomes tables.
  coo,     ///< A quadratic energy alone.
  qbsolv,  ///< A quadratic energy alone, on binary variables.
};

/// Throws InputError unless the format can hold this model.
void check_model_format(const FactorGraph& model, ModelFormat format);

/// The text of a file that FactorGraph::parse() reads, with every digit that a number needs. Only
/// UAI files have exponents.
std::string model_file(const FactorGraph& model, ModelFormat format);

}  // namespace heatbath
