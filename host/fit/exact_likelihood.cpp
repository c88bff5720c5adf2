#include "host/fit/exact_likelihood.hpp"

#include <numeric>

#include "host/infer/table_marginals.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

std::optional<ExactLikelihood> ExactLikelihood::within(const Problem& problem,
                                                       double most_entries) {
  const GraphProblem tables = problem.family.tables(problem.centres);
  auto order = elimination_order(tables, {tables.scopes, tables.variables()}, most_entries);
  if (!order) return std::nullopt;
  require_memory(3 * sizeof(double) * order->message_entries);
  return ExactLikelihood(problem, std::move(*order));
}

double ExactLikelihood::operator()(std::span<const double> weights,
                                   std::span<double> gradient) const {
  const Family& family = problem_->family;
  const std::vector<double>& sums = problem_->sums;
  auto [log_z, chances] = table_marginals(family.tables(weights), order_.turns);
  for (std::size_t scope = 0; scope < chances.size(); ++scope) {
    std::vector<double>& means = chances[scope];
    if (means.empty()) means = {1};
    if (family.is_quadratic()) {
      const std::span<const double> products = spin_products(family.scopes()[scope].size());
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
