#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "host/fit/term.hpp"

namespace heatbath {

/// One variable's distribution given its neighbours, in every sample.
class Conditional {
 public:
  /// `scopes` are those that hold the variable. The rows must outlive this.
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
  using Tables = std::vector<std::vector<double>>;

  /// [term][row]: each row's entry with the variable in state 0.
  void find_places(std::size_t first, std::size_t rows, std::span<int> places) const;

  /// `states` is an int, or a constant for which the loops unroll.
  template <class States>
  void add_rows(States states, const Tables& potentials, Tables& expected);

  int states_;
  std::optional<Rows> distinct_;  ///< The neighbours' states, where few are distinct.
  std::span<const int> counts_;
  std::vector<Term> terms_;
  std::vector<std::span<const int>> columns_;  ///< Of each neighbour of each term.
  double log_normalisers_ = 0;
};

}  // namespace heatbath
