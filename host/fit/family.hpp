#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "heatbath/graph.hpp"
#include "host/fit/rows.hpp"
#include "host/infer/problem.hpp"

namespace heatbath {

/// In each state of one spin, or of two: the spin, or the product.
std::span<const double> spin_products(std::size_t spins);

/// All the models on one structure, as p(x) ∝ exp(Σ weight_i feature_i(x)).
///
/// With tables there is a feature for each entry, which is 1 where the entry applies and 0
/// elsewhere. A quadratic model's are each spin, and the product of each edge's spins, also where
/// its variables are binary.
class Family {
 public:
  using Domain = QuadraticEnergy::Domain;

  /// `unstated` is the domain of a quadratic structure that has none.
  Family(const FactorGraph& structure, Domain unstated);

  [[nodiscard]] bool is_quadratic() const { return domain_.has_value(); }
  [[nodiscard]] const std::vector<int>& cardinalities() const { return cardinalities_; }
  [[nodiscard]] const Lists<int>& scopes() const { return scopes_; }

  /// The features of scope i are those from first(i) up to first(i + 1).
  [[nodiscard]] std::size_t first(std::size_t scope) const { return firsts_[scope]; }
  [[nodiscard]] std::size_t size() const { return firsts_.back(); }

  /// Each feature, summed over the samples.
  [[nodiscard]] std::vector<double> sums(const RowsView& rows) const;

  /// Σ weight_i feature_i, in each row.
  [[nodiscard]] std::vector<double> log_weights(const RowsView& rows,
                                                std::span<const double> weights) const;

  /// The variance of a feature with this mean.
  [[nodiscard]] double variance(double mean) const {
    return is_quadratic() ? 1 - mean * mean : mean * (1 - mean);
  }

  [[nodiscard]] FactorGraph model(std::span<const double> weights) const;
  [[nodiscard]] Lists<double> log_tables(std::span<const double> weights) const;
  [[nodiscard]] GraphProblem tables(std::span<const double> weights) const {
    return {cardinalities_, scopes_, log_tables(weights)};
  }

 private:
  /// Each row's entry in the table on a scope.
  [[nodiscard]] std::vector<int> places(const RowsView& rows, std::size_t scope) const;

  [[nodiscard]] QuadraticEnergy energy(std::span<const double> weights) const;

  std::vector<int> cardinalities_;
  std::optional<Domain> domain_;
  Lists<int> scopes_;
  std::vector<std::size_t> firsts_;
};

/// A family with what the samples say of it: all that a likelihood needs.
struct Problem {
  Problem(Family of, const RowsView& rows, double strength);

  /// Takes the penalty from an objective, and its gradient from the objective's.
  [[nodiscard]] double penalise(double objective, std::span<const double> weights,
                                std::span<double> gradient) const;

  Family family;
  double samples;
  double penalty;
  std::vector<double> sums;

  /// Where the penalty draws each weight: to 0, or for a table entry that no sample has, to
  /// -log(1 + samples). The pseudo-likelihood is blind to entries that are far from all samples.
  std::vector<double> centres;

  /// How far each sum would vary between sets of samples, as a standard deviation of at least 1.
  std::vector<double> spreads;
};

}  // namespace heatbath
