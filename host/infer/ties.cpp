#include "host/infer/ties.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace heatbath {
namespace {

double range_of(std::span<const double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least;
}

/// Takes from each state of each variable the mean of the entries that have it.
void remove_own_effects(std::span<const int> scope, std::span<const int> cardinalities,
                        std::vector<double>& logs, std::vector<double>& means) {
  std::size_t stride = logs.size();
  for (const int variable : scope) {
    const std::size_t states = cardinalities[variable];
    const std::size_t run = stride / states;
    const auto for_each_entry = [&](const auto& visit) {
      for (double* log = logs.data(); log != logs.data() + logs.size();) {
        for (double& mean : means) {
          for (std::size_t i = 0; i < run; ++i) visit(*log++, mean);
        }
      }
    };
    const double share = static_cast<double>(states) / static_cast<double>(logs.size());
    means.assign(states, 0);
    for_each_entry([&](double log, double& mean) { mean += share * log; });
    for_each_entry([](double& log, double mean) { log -= mean; });
    stride = run;
  }
}

/// Whether the matrix of the pulls between variables is shown to have a spectral radius below 1,
/// which serves as well as Dobrushin's condition (Hayes, 2006). That is so if it lessens each of
/// some positive weights, and the sums of its powers tend to such weights.
bool pulls_die_out(const GraphProblem& problem, std::span<const double> strengths) {
  constexpr int kMostPowers = 16;
  std::vector<double> weights(problem.variables(), 1);
  std::vector<double> pulled(weights.size());
  for (int power = 0; power < kMostPowers; ++power) {
    std::ranges::fill(pulled, 0);
    for (std::size_t table = 0; table < strengths.size(); ++table) {
      double sum = 0;
      for (const int v : problem.scopes[table]) sum += weights[v];
      for (const int v : problem.scopes[table])
        pulled[v] += strengths[table] / 2 * (sum - weights[v]);
    }
    if (std::ranges::equal(pulled, weights, std::less{})) return true;
    // Rayleigh's quotient is at most the radius.
    const auto dot = [&](const std::vector<double>& with) {
      return std::inner_product(weights.begin(), weights.end(), with.begin(), 0.0);
    };
    if (dot(pulled) >= dot(weights)) return false;
    std::ranges::transform(pulled, weights.begin(), [](double pull) { return 1 + pull; });
  }
  return false;
}

}  // namespace

Ties::Ties(const GraphProblem& problem) {
  std::vector<double> logs;
  std::vector<double> means;
  std::vector<double> gaps;
  for (std::size_t table = 0; table < problem.logs.size(); ++table) {
    logs.assign(problem.logs[table].begin(), problem.logs[table].end());
    has_zeros |= std::erase(logs, -HUGE_VAL) > 0;
    if (range_of(logs) > 0) gaps.push_back(range_of(logs));
  }
  if (!gaps.empty()) widest_range = std::ranges::max(gaps);
  if (has_zeros) gaps.push_back(penalty = 8 + widest_range);
  const double scale = gaps.empty() ? 1 : std::ranges::max(gaps);

  pulls.resize(problem.variables());
  double squares = 0;
  for (std::size_t table = 0; table < problem.logs.size(); ++table) {
    const std::span<const int> scope = problem.scopes[table];
    logs.assign(problem.logs[table].begin(), problem.logs[table].end());
    std::ranges::replace(logs, -HUGE_VAL, std::ranges::max(logs) - penalty);
    remove_own_effects(scope, problem.cardinalities, logs, means);
    strengths.push_back(range_of(logs));
    for (const int variable : scope) {
      pulls[variable] += strengths.back() / 2 * static_cast<double>(scope.size() - 1);
      squares += std::pow(strengths.back() / 2 / scale, 2);
    }
  }
  easy_beta = 1 / std::ranges::max(pulls);
  are_loose = easy_beta >= 1 || pulls_die_out(problem, strengths);

  const double free = std::max(problem.count_free(), 1);
  const auto quartile = gaps.begin() + std::ssize(gaps) / 4;
  std::ranges::nth_element(gaps, quartile);
  const double small_gap = gaps.empty() ? 1 : std::max(*quartile, 1e-12 * scale);
  frozen_beta = (2 + std::log(free)) / small_gap;
  freezing_beta = std::min(1 / (scale * std::sqrt(squares / free)), frozen_beta / 4);
}

}  // namespace heatbath
