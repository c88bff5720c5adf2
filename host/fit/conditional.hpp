#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "host/fit/family.hpp"

namespace heatbath {

/// One variable's distribution given its neighbours, in every sample.
class Conditional {
 public:
  /// `scopes` are those that hold the variable. `family` and the rows must outlive this.
  Conditional(const Family& family, int variable, std::span<const std::size_t> scopes,
              const RowsView& rows);

  Conditional(Conditional&&) = default;

  /// Works out what the two below give. Different variables may do so at once.
  void evaluate(std::span<const double> weights);

  /// The logarithm of its normaliser, summed over the samples.
  [[nodiscard]] double log_normalisers() const { return log_normalisers_; }

  /// Subtracts the gradient of that, which is what it expects of each feature.
  void subtract_expected(std::span<double> gradient) const;

 private:
  struct Neighbour {
    std::span<const int> states;
    int stride;
  };

  /// A scope that holds the variable. In its own copy of a table, the variable changes fastest.
  struct Term {
    std::size_t first;  ///< Of its weights.
    int stride;         ///< Of the variable, in the weights.
    std::vector<Neighbour> neighbours;
    std::vector<double> potentials;
    std::vector<double> expected;
  };

  /// Calls `visit(place in the term's copy, place in the weights)`.
  template <class Visit>
  void for_each_weight(const Term& term, const Visit& visit) const;

  void add_spins(std::span<const double> weights, std::size_t first, std::size_t rows);
  void add_tables(std::size_t first, std::size_t rows);

  bool is_quadratic_;
  int states_;
  std::optional<Rows> distinct_;  ///< The neighbours' states, where few are distinct.
  std::span<const int> counts_;
  std::vector<Term> terms_;
  double log_normalisers_ = 0;
};

}  // namespace heatbath
