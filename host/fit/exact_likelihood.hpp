#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/fit/family.hpp"
#include "host/infer/elimination_order.hpp"

namespace heatbath {

/// Σ log p(x) over the samples, by variable elimination.
class ExactLikelihood {
 public:
  /// None if one elimination would take more than `most_entries`. `problem` must outlive it.
  static std::optional<ExactLikelihood> within(const Problem& problem, double most_entries);

  [[nodiscard]] double entries() const { return order_.entries; }

  /// Its value, and its gradient in `gradient`.
  double operator()(std::span<const double> weights, std::span<double> gradient) const;

 private:
  ExactLikelihood(const Problem& problem, EliminationOrder order)
      : problem_(&problem), order_(std::move(order)) {}

  const Problem* problem_;
  EliminationOrder order_;
};

}  // namespace heatbath
