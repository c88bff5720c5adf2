#include "host/fit/exact_likelihood.hpp"

#include <numeric>

#include "host/graph/table_marginals.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

/// In each state of one spin, or of two: the spin, or the product.
std::vector<double> spin_products(std::size_t spins) {
  return spins == 1 ? std::vector{-1.0, 1.0} : std::vector{1.0, -1.0, -1.0, 1.0};
}

std::vector<LogTable> tables_of(const Family& family, std::span<const double> weights) {
  std::vector<LogTable> tables(family.scopes().size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    auto& [scope, logs] = tables[i];
    scope.assign(family.scopes()[i].begin(), family.scopes()[i].end());
    if (family.is_quadratic()) {
      logs = spin_products(scope.size());
      for (double& log : logs) log *= weights[i];
    } else {
      logs.assign(weights.data() + family.first(i), weights.data() + family.first(i + 1));
    }
  }
  return tables;
}

}  // namespace

std::optional<ExactLikelihood> ExactLikelihood::within(const Problem& problem,
                                                       double most_entries) {
  const Family& family = problem.family;
  auto order = elimination_order(tables_of(family, problem.centres), family.cardinalities(),
                                 std::vector(family.cardinalities().size(), -1), most_entries);
  if (!order) return std::nullopt;
  require_memory(3 * sizeof(double) * order->message_entries);
  return ExactLikelihood(problem, std::move(order->turns));
}

double ExactLikelihood::operator()(std::span<const double> weights,
                                   std::span<double> gradient) const {
  const Family& family = problem_->family;
  const std::vector<double>& sums = problem_->sums;
  auto [log_z, chances] =
      table_marginals(FactorGraph(family.cardinalities()), turns_, tables_of(family, weights));
  for (std::size_t scope = 0; scope < chances.size(); ++scope) {
    std::vector<double>& means = chances[scope];
    if (means.empty()) means = {1};
    if (family.is_quadratic()) {
      const std::vector<double> products = spin_products(family.scopes()[scope].size());
      means = {std::inner_product(means.begin(), means.end(), products.begin(), 0.0)};
    }
    for (std::size_t i = family.first(scope); const double mean : means) {
      gradient[i] = sums[i] - problem_->samples * mean;
      ++i;
    }
  }
  return std::inner_product(sums.begin(), sums.end(), weights.begin(), -problem_->samples * log_z);
}

}  // namespace heatbath
