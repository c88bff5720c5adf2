#pragma once

// Random models, and their answers by enumeration.

#include <cmath>
#include <vector>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {

/// Unsorted scopes, zeros, and variables with one state or in no factor.
inline FactorGraph random_model(Dice& dice) {
  std::vector<int> cardinalities(1 + dice.below(8));
  for (int& states : cardinalities) states = 1 + dice.below(3);
  FactorGraph model(cardinalities);
  for (int factors = dice.below(12); factors > 0; --factors) {
    std::vector<int> scope;
    for (int tries = 1 + dice.below(4); tries > 0; --tries) {
      const int variable = dice.below(model.variables());
      if (std::ranges::count(scope, variable) == 0) scope.push_back(variable);
    }
    std::vector<double> table(model.table_size(scope), 1);
    for (double& entry : std::span(table).subspan(1))
      entry = dice.below(5) == 0 ? 0 : std::exp(3 * dice.normal());
    model.add_factor(scope, table);
  }
  return model;
}

inline double weight_of(const FactorGraph& model, const InferOptions& options,
                        const std::vector<int>& states) {
  double weight = 1;
  for (const auto& [variable, state] : options.evidence)
    weight *= states[variable] == state ? 1 : 0;
  for (std::size_t i = 0; i < model.scopes().size(); ++i) {
    int place = 0;
    for (const int v : model.scopes()[i]) place = place * model.cardinalities()[v] + states[v];
    weight *= model.tables()[i][place];
  }
  return weight == 0 ? 0 : std::pow(weight, options.beta);
}

struct Enumeration {
  Enumeration(const FactorGraph& model, const InferOptions& options) {
    for (const int count : model.cardinalities()) sums.add(std::vector<double>(count));
    std::vector<int> states(model.variables());
    for (int carried = 0; carried < model.variables();) {
      const double weight = weight_of(model, options, states);
      joint.push_back(weight);
      z += weight;
      greatest = std::max(greatest, weight);
      for (int v = 0; v < model.variables(); ++v) sums.values[sums.starts[v] + states[v]] += weight;
      for (carried = 0;
           carried < model.variables() && ++states[carried] == model.cardinalities()[carried];) {
        states[carried++] = 0;
      }
    }
  }

  std::vector<double> joint;  ///< Variable 0 changes fastest.
  Lists<double> sums;
  double z = 0;
  double greatest = 0;
};

}  // namespace heatbath::test
