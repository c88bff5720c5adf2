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

  /// Its value, and its gradient in `gradient`.
  double operator()(std::span<const double> weights, std::span<double> gradient) const;

 private:
  ExactLikelihood(const Problem& problem, std::vector<Turn> turns)
      : problem_(&problem), turns_(std::move(turns)) {}

  const Problem* problem_;
  std::vector<Turn> turns_;
};

}  // namespace heatbath
