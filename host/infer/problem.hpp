#pragma once

#include <span>
#include <vector>

#include "heatbath/error.hpp"
#include "heatbath/infer.hpp"

namespace heatbath {

/// A model as every method sees it: tables of log weights, with beta and the evidence applied, and
/// without the states that a table's zeros rule out. A variable with one state is in no scope.
struct GraphProblem {
  /// Throws InputError for bad evidence or beta, or if that leaves a variable no state.
  GraphProblem(const FactorGraph& model, const InferOptions& options);

  /// Tables on these scopes that have no zeros, with nothing observed.
  GraphProblem(std::vector<int> states, const Lists<int>& table_scopes, Lists<double> table_logs);

  [[nodiscard]] int variables() const { return static_cast<int>(cardinalities.size()); }

  /// Those with more than one state.
  [[nodiscard]] std::vector<bool> free_variables() const;
  [[nodiscard]] int count_free() const;

  [[nodiscard]] double log_weight(std::span<const int> states) const;

  Lists<int> model_states;  ///< What each state of each variable is in the model.
  std::vector<int> cardinalities;
  Lists<int> scopes;
  Lists<double> logs;  ///< The last variable of a scope changes fastest.

 private:
  void add_scope(std::span<const int> scope);
};

/// Whether there is a state in range for each variable.
bool is_assignment(std::span<const int> states, std::span<const int> cardinalities);

/// The error for a problem in which every weight is 0.
InputError impossible(const InferOptions& options);

}  // namespace heatbath
