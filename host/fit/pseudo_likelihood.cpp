#include "host/fit/pseudo_likelihood.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace heatbath {
namespace {

/// Smaller groups come about by chance, where a table has more entries than samples.
constexpr double kLeastGroup = 20;
constexpr double kLeastGroupShare = 0.01;

/// The sizes of the groups of a table's entries that changes of one variable link, through entries
/// that some sample has.
std::vector<double> groups_of(std::vector<double> counts, std::span<const int> scope,
                              std::span<const int> cardinalities) {
  std::vector<double> groups;
  std::vector<std::size_t> open;
  const auto take = [&](std::size_t place) {
    if (counts[place] == 0) return;
    groups.back() += std::exchange(counts[place], 0);
    open.push_back(place);
  };
  for (std::size_t start = 0; start < counts.size(); ++start) {
    if (counts[start] == 0) continue;
    groups.push_back(0);
    for (take(start); !open.empty();) {
      const std::size_t place = open.back();
      open.pop_back();
      std::size_t stride = counts.size();
      for (const int v : scope) {
        stride /= cardinalities[v];
        const std::size_t first = place - place / stride % cardinalities[v] * stride;
        for (int state = 0; state < cardinalities[v]; ++state) take(first + state * stride);
      }
    }
  }
  return groups;
}

/// How many samples have each state of a scope.
std::vector<double> counts_in(const Problem& problem, std::size_t scope) {
  const Family& family = problem.family;
  const std::vector<double>& sums = problem.sums;
  if (!family.is_quadratic())
    return {sums.data() + family.first(scope), sums.data() + family.first(scope + 1)};
  std::vector<double> counts;
  for (const int u : {-1, 1}) {
    for (const int v : {-1, 1}) {
      counts.push_back((problem.samples + u * sums[family.scopes()[scope][0]] +
                        v * sums[family.scopes()[scope][1]] + u * v * sums[scope]) /
                       4);
    }
  }
  return counts;
}

}  // namespace

PseudoLikelihood::PseudoLikelihood(const Problem& problem, const RowsView& rows, int threads)
    : problem_(problem), pool_(threads) {
  const Lists<int>& scopes = problem.family.scopes();
  std::vector<std::vector<std::size_t>> scopes_with(rows.columns.size());
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    for (const int v : scopes[i]) scopes_with[v].push_back(i);
  }
  for (int v = 0; v < std::ssize(scopes_with); ++v)
    conditionals_.emplace_back(problem.family, v, scopes_with[v], rows);
}

double PseudoLikelihood::operator()(std::span<const double> weights, std::span<double> gradient) {
  pool_.run(static_cast<int>(conditionals_.size()), [&](int first, int last, int /*thread*/) {
    for (int v = first; v < last; ++v) conditionals_[v].evaluate(weights);
  });
  // A feature is in the numerator of each variable of its scope.
  const Family& family = problem_.family;
  for (std::size_t scope = 0; scope < family.scopes().size(); ++scope) {
    for (std::size_t i = family.first(scope); i < family.first(scope + 1); ++i)
      gradient[i] = problem_.sums[i] * static_cast<double>(family.scopes()[scope].size());
  }
  double value = std::inner_product(weights.begin(), weights.end(), gradient.begin(), 0.0);
  for (const Conditional& conditional : conditionals_) {
    value -= conditional.log_normalisers();
    conditional.subtract_expected(gradient);
  }
  return value;
}

std::vector<int> tied_scope(const Problem& problem) {
  const Family& family = problem.family;
  const double least = std::max(kLeastGroup, kLeastGroupShare * problem.samples);
  for (std::size_t i = 0; i < family.scopes().size(); ++i) {
    const std::span<const int> scope = family.scopes()[i];
    if (scope.size() < 2) continue;
    const auto groups = groups_of(counts_in(problem, i), scope, family.cardinalities());
    if (std::ranges::count_if(groups, [least](double size) { return size >= least; }) > 1)
      return {scope.begin(), scope.end()};
  }
  return {};
}

}  // namespace heatbath
