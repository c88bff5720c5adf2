#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "host/fit/family.hpp"

namespace heatbath {

/// A factor of one variable's conditional, as a table in which that variable changes fastest.
class Term {
 public:
  struct Neighbour {
    int variable;
    int stride;
  };

  /// A term for each of the `scopes`, which hold the variable. Those of a quadratic model are
  /// merged, so that one look at a table serves up to `edges_a_term` of them.
  static std::vector<Term> all_of(const Family& family, int variable,
                                  std::span<const std::size_t> scopes, std::size_t edges_a_term);

  [[nodiscard]] std::span<const Neighbour> neighbours() const { return neighbours_; }
  [[nodiscard]] std::vector<double> potentials(std::span<const double> weights) const;

  /// Takes how often each of its entries is expected.
  void expect(std::span<const double> counts);

  /// Subtracts what that comes to for each feature.
  void subtract_expected(std::span<double> gradient) const;

 private:
  static Term of_table(const Family& family, int variable, std::size_t scope);
  static Term of_spins(const Family& family, int variable, std::span<const std::size_t> scopes);

  /// Calls `visit(entry, i, value)` wherever features_[i] is not 0.
  template <class Visit>
  void for_each_value(const Visit& visit) const;

  std::vector<Neighbour> neighbours_;
  std::size_t entries_ = 0;
  std::vector<std::size_t> features_;

  /// For spins, the bit of an entry's place that holds each feature's other spin, if it has one.
  std::vector<std::size_t> partners_;
  std::vector<double> expected_;
};

}  // namespace heatbath
