#include "host/infer/ties.hpp"

#include <algorithm>
#include <cmath>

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

  const double free = std::max(problem.count_free(), 1);
  const auto quartile = gaps.begin() + std::ssize(gaps) / 4;
  std::ranges::nth_element(gaps, quartile);
  const double small_gap = gaps.empty() ? 1 : std::max(*quartile, 1e-12 * scale);
  frozen_beta = (2 + std::log(free)) / small_gap;
  freezing_beta = std::min(1 / (scale * std::sqrt(squares / free)), frozen_beta / 4);
}

}  // namespace heatbath
