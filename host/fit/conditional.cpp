#include "host/fit/conditional.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace heatbath {
namespace {

/// Rows are worked in blocks that stay in the cache.
constexpr std::size_t kBlockRows = 256;

/// A product of so many potentials is in a double's range, for weights up to ±80.
constexpr std::size_t kTermsAProduct = 8;

/// Without the variable itself, sorted.
std::vector<int> neighbours_of(const Family& family, int variable,
                               std::span<const std::size_t> scopes) {
  std::vector<int> neighbours;
  for (const std::size_t scope : scopes)
    std::ranges::remove_copy(family.scopes()[scope], std::back_inserter(neighbours), variable);
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  return neighbours;
}

/// Scales the values to this sum, and returns the logarithm of the sum that they had.
double rescale(std::span<double> values, double sum) {
  const double total = std::reduce(values.begin(), values.end());
  const double factor = sum / total;
  for (double& value : values) value *= factor;
  return std::log(total);
}

}  // namespace

Conditional::Conditional(const Family& family, int variable, std::span<const std::size_t> scopes,
                         const RowsView& rows)
    : is_quadratic_(family.is_quadratic()), states_(family.cardinalities()[variable]) {
  const std::vector<int> neighbours = neighbours_of(family, variable, scopes);
  RowsView around = rows.of(neighbours);
  // So all of these copies together are no larger than the samples.
  distinct_ = distinct_rows(around, rows.counts.size() / (neighbours.size() + 1));
  if (distinct_) around = distinct_->view();
  counts_ = around.counts;

  for (const std::size_t scope : scopes) {
    Term& term = terms_.emplace_back(Term{.first = family.first(scope)});
    term.expected.resize(family.first(scope + 1) - term.first);
    auto stride = static_cast<int>(term.expected.size());
    for (const int v : family.scopes()[scope]) {
      stride /= family.cardinalities()[v];
      if (v == variable) {
        term.stride = stride;
      } else {
        const auto column = std::ranges::lower_bound(neighbours, v) - neighbours.begin();
        term.neighbours.push_back(
            {around.columns[column], term.stride == 0 ? stride : stride * states_});
      }
    }
  }
}

template <class Visit>
void Conditional::for_each_weight(const Term& term, const Visit& visit) const {
  if (is_quadratic_) return visit(0, term.first);
  for (std::size_t own = 0; own < term.expected.size();) {
    const std::size_t first = term.first + own;
    for (int after = 0; after < term.stride; ++after) {
      for (int state = 0; state < states_; ++state)
        visit(own++, first + state * term.stride + after);
    }
  }
}

void Conditional::evaluate(std::span<const double> weights) {
  log_normalisers_ = 0;
  for (Term& term : terms_) {
    std::ranges::fill(term.expected, 0);
    if (is_quadratic_) continue;
    term.potentials.resize(term.expected.size());
    for_each_weight(
        term, [&](std::size_t own, std::size_t i) { term.potentials[own] = std::exp(weights[i]); });
  }
  for (std::size_t first = 0; first < counts_.size(); first += kBlockRows) {
    const std::size_t rows = std::min(kBlockRows, counts_.size() - first);
    if (is_quadratic_) {
      add_spins(weights, first, rows);
    } else {
      add_tables(first, rows);
    }
  }
}

void Conditional::subtract_expected(std::span<double> gradient) const {
  for (const Term& term : terms_) {
    for_each_weight(term,
                    [&](std::size_t own, std::size_t i) { gradient[i] -= term.expected[own]; });
  }
}

/// In a field h the normaliser is 2 cosh h, and the mean spin is tanh h.
void Conditional::add_spins(std::span<const double> weights, std::size_t first, std::size_t rows) {
  const std::span<Term> edges = std::span(terms_).subspan(1);
  double least_field = weights[terms_[0].first];
  for (const Term& edge : edges) least_field -= weights[edge.first];
  std::array<double, kBlockRows> fields;
  fields.fill(least_field);
  for (const Term& edge : edges) {
    const int* states = &edge.neighbours[0].states[first];
    const double rise = 2 * weights[edge.first];
    for (std::size_t row = 0; row < rows; ++row) fields[row] += rise * states[row];
  }

  std::array<double, kBlockRows> spins;
  double all_spins = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const double odds = std::exp(-2 * std::abs(fields[row]));
    const int count = counts_[first + row];
    log_normalisers_ += count * (std::abs(fields[row]) + std::log(1 + odds));
    all_spins += spins[row] = std::copysign(count * (1 - odds) / (1 + odds), fields[row]);
  }

  terms_[0].expected[0] += all_spins;
  for (Term& edge : edges) {
    const int* states = &edge.neighbours[0].states[first];
    edge.expected[0] +=
        2 * std::transform_reduce(states, states + rows, spins.data(), 0.0) - all_spins;
  }
}

void Conditional::add_tables(std::size_t first, std::size_t rows) {
  std::vector<int> places(terms_.size() * rows);  // [term][row], with the variable in state 0.
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    for (const auto& [states, stride] : terms_[t].neighbours) {
      for (std::size_t row = 0; row < rows; ++row)
        places[t * rows + row] += stride * states[first + row];
    }
  }
  std::vector<double> chances(states_);
  for (std::size_t row = 0; row < rows; ++row) {
    std::ranges::fill(chances, 1);
    double log_normaliser = 0;
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      if (t > 0 && t % kTermsAProduct == 0) log_normaliser += rescale(chances, 1);
      const double* potentials = &terms_[t].potentials[places[t * rows + row]];
      for (int state = 0; state < states_; ++state) chances[state] *= potentials[state];
    }
    const int count = counts_[first + row];
    log_normalisers_ += count * (log_normaliser + rescale(chances, count));
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      double* expected = &terms_[t].expected[places[t * rows + row]];
      for (int state = 0; state < states_; ++state) expected[state] += chances[state];
    }
  }
}

}  // namespace heatbath
