#include "host/fit/exact_likelihood.hpp"

#include <numeric>

#include "host/infer/table_marginals.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

/// In each state of one spin, or of two: the spin, or the product.
std::vector<double> spin_products(std::size_t spins) {
  return spins == 1 ? std::vector{-1.0, 1.0} : std::vector{1.0, -1.0, -1.0, 1.0};
}

GraphProblem tables_of(const Family& family, std::span<const double> weights) {
  Lists<double> tables;
  for (std::size_t i = 0; i < family.scopes().size(); ++i) {
    if (family.is_quadratic()) {
      std::vector<double> logs = spin_products(family.scopes()[i].size());
      for (double& log : logs) log *= weights[i];
      tables.add(logs);
    } else {
      tables.add(weights.subspan(family.first(i), family.first(i + 1) - family.first(i)));
    }
  }
  return {family.cardinalities(), family.scopes(), std::move(tables)};
}

}  // namespace

std::optional<ExactLikelihood> ExactLikelihood::within(const Problem& problem,
                                                       double most_entries) {
  const GraphProblem tables = tables_of(problem.family, problem.centres);
  auto order = elimination_order(tables, {tables.scopes, tables.variables()}, most_entries);
  if (!order) return std::nullopt;
  require_memory(3 * sizeof(double) * order->message_entries);
  return ExactLikelihood(problem, std::move(order->turns));
}

double ExactLikelihood::operator()(std::span<const double> weights,
                                   std::span<double> gradient) const {
  const Family& family = problem_->family;
  const std::vector<double>& sums = problem_->sums;
  auto [log_z, chances] = table_marginals(tables_of(family, weights), turns_);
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
