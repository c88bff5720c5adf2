#include "host/fit/exact_likelihood.hpp"

#include <numeric>

#include "host/infer/problem_graph.hpp"
#include "host/infer/table_marginals.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

std::optional<ExactLikelihood> ExactLikelihood::within(const Problem& problem,
                                                       double most_entries) {
  const GraphProblem tables = problem.family.tables(problem.centres);
  const ProblemGraph graph(tables);
  const EliminationOrder* order = graph.order_within(most_entries);
  if (order == nullptr) return std::nullopt;
  require_memory(2 * sizeof(double) * order->message_entries);
  return ExactLikelihood(problem, *order);
}

double ExactLikelihood::operator()(std::span<const double> weights,
                                   std::span<double> gradient) const {
  const Family& family = problem_->family;
  const std::vector<double>& sums = problem_->sums;
  const auto [log_z, chances] = table_marginals(family.tables(weights), order_.turns);
  for (std::size_t scope = 0; scope < chances.size(); ++scope) {
    std::span<const double> means = chances[scope];
    double mean_product = 0;
    if (family.is_quadratic()) {
      const std::span<const double> products = spin_products(family.scopes()[scope].size());
      mean_product = std::inner_product(means.begin(), means.end(), products.begin(), 0.0);
      means = {&mean_product, 1};
    }
    for (std::size_t i = family.first(scope); const double mean : means) {
      gradient[i] = sums[i] - problem_->samples * mean;
      ++i;
    }
  }
  return std::inner_product(sums.begin(), sums.end(), weights.begin(), -problem_->samples * log_z);
}

}  // namespace heatbath
