#include "host/chains/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "heatbath/error.hpp"
#include "host/chains/tails.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

constexpr double kMostRhat = 1.01;
constexpr double kLeastDraws = 100;

/// Chains that share a start are not independent until they have forgotten it. Where the spread of
/// the superchains' means shows a clearly larger error than the chains' own, it stands.
void allow_for_shared_starts(std::span<const double> draws, int chains, int superchains,
                             Variable& variable) {
  constexpr double kClearly = 1.3;
  const std::size_t length = draws.size() / chains;
  Estimate& estimate = variable.estimate;
  std::vector<double> sums(superchains);
  for (int chain = 0; chain < chains; ++chain) {
    double sum = 0;
    for (const double draw : draws.subspan(chain * length, length))
      sum += (draw - estimate.mean) / estimate.error;
    sums[chain % superchains] += sum;
  }
  double squares = 0;
  for (const double sum : sums) squares += std::pow(sum / static_cast<double>(draws.size()), 2);
  if (squares > kClearly * kClearly) {
    estimate.error *= std::sqrt(squares);
    estimate.ess /= squares;
    variable.tail_ess /= squares;
  }
}

/// Whether the draws as a whole shift or spread from the chains' first halves to their second.
/// Nested R-hat cannot see that, since every superchain does the same.
bool is_drifting(std::span<const double> draws, int chains, const Variable& variable) {
  constexpr double kLeastScore = 5;
  const std::size_t length = draws.size() / chains;
  return std::ranges::any_of(variable.quantiles, [&](double level) {
    const auto below = [&](std::span<const double> part) {
      return std::ranges::count_if(part, [&](double draw) { return draw < level; });
    };
    double sum = 0;
    double squares = 0;
    for (std::size_t first = 0; first < draws.size(); first += length) {
      const auto chain = draws.subspan(first, length);
      const auto change =
          static_cast<double>(below(chain.last(length / 2)) - below(chain.first(length / 2)));
      sum += change;
      squares += change * change;
    }
    return std::abs(sum) > kLeastScore * std::sqrt(squares);
  });
}

}  // namespace

void summarize(Backend& backend, const Target& target, int superchains, MhResult& result) {
  const std::size_t count = target.variables();
  const int chains = result.run.chains;
  // Even independent draws leave a superchain's mean this share of their variance, give or take.
  const double floor = 1.5 * superchains / chains / static_cast<double>(result.draws_a_chain);
  const double most_nested = std::sqrt(kMostRhat * kMostRhat + floor);
  std::vector<double> own(count == 1 ? 0 : result.draws.size() / count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t draw = 0; draw < own.size(); ++draw)
      own[draw] = result.draws[draw * count + i];
    const std::span<const double> draws = count == 1 ? result.draws : own;
    Variable variable{diagnose(draws, chains, superchains), target.names()[i], false};
    if (superchains > 0) allow_for_shared_starts(draws, chains, superchains, variable);
    const bool agree =
        variable.estimate.rhat <= kMostRhat ||
        (variable.nested_rhat <= most_nested && !is_drifting(draws, chains, variable));
    variable.converged = agree && variable.sd > 0 && variable.estimate.ess >= kLeastDraws &&
                         variable.tail_ess >= kLeastDraws;
    result.variables.push_back(variable);
  }
  std::vector<double> medians(count);
  std::ranges::transform(result.variables, medians.begin(),
                         [](const Variable& variable) { return variable.quantiles[2]; });
  for (int i = 0; i < target.variables(); ++i) {
    Variable& variable = result.variables[i];
    const auto falls_as = [&](const TailKind& kind) {
      return falls_slowly(backend, target, medians, i,
                          variable.quantiles[4] - variable.quantiles[0], kind);
    };
    // With several variables a tail may lie off every axis, and then only the draws show it. But
    // stray chains look like a tail too.
    variable.has_heavy_tail =
        falls_as(kNoVariance) ||
        (variable.has_heavy_tail && (falls_as(kLongTail) || (count > 1 && variable.converged)));
    if (!variable.has_heavy_tail) continue;
    variable.estimate.mean = variable.estimate.error = variable.sd =
        std::numeric_limits<double>::quiet_NaN();
  }
  result.converged = std::ranges::all_of(result.variables, &Variable::converged);
}

std::vector<double> log_densities(const MhOptions& options, const std::vector<double>& points) {
  const Target target(options);
  if (points.size() % target.variables() != 0) throw InputError("the points are not whole");
  if (points.empty()) return {};
  RunOptions on_cpu;
  on_cpu.device = Device::cpu;
  return evaluate(*backend_choice(on_cpu)({}), target, points);
}

}  // namespace heatbath
