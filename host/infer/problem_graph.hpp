#pragma once

#include <optional>

#include "host/infer/elimination_order.hpp"

namespace heatbath {

/// A problem's graph. Several choices hang on its elimination order, which is dear, so that is
/// sought when it is first asked for and then kept.
class ProblemGraph : public NeighbourGraph {
 public:
  /// An elimination of so many table entries takes about a twentieth of a second.
  static constexpr double kQuickEntries = 2e6;

  /// The problem must outlive it.
  explicit ProblemGraph(const GraphProblem& problem)
      : NeighbourGraph(problem.scopes, problem.variables()), problem_(problem) {}

  [[nodiscard]] const GraphProblem& problem() const { return problem_; }

  /// Null if it would take more table entries.
  [[nodiscard]] const EliminationOrder* order_within(double most_entries) const;

  /// How many orders can be sought in a quarter of the time limit, by a count that needs no clock.
  [[nodiscard]] int affordable_orders(const InferOptions& options) const;

 private:
  const GraphProblem& problem_;
  mutable std::optional<EliminationOrder> order_;
  mutable double sought_entries_ = 0;
};

}  // namespace heatbath
