// The mode of a density, by simulated annealing.

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/chains/chain_run.hpp"
#include "host/chains/pilots.hpp"
#include "host/sampler/checks.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

/// At each temperature.
constexpr int kSteps = 32;

/// The first half of a schedule cools by 2^6, while the chains choose their peaks. The second cools
/// by 2^42, while they climb them.
double coldness_at(double share, double hottest) {
  const double halvings = share < 0.5 ? 12 * share : 6 + 84 * (share - 0.5);
  const double whole = std::floor(halvings);
  return std::ldexp(1 + halvings - whole, static_cast<int>(whole)) / hottest;
}

}  // namespace

Mode find_mode(const MhOptions& options) {
  Run run(options.run, backend_choice(options.run));
  const Target target(options);
  const int variables = target.variables();
  const Plan plan = chain_plan(options.effort, 256, 100 * kSteps);
  in_range("steps", plan.sweeps, 1, Plan::kMaxSweeps);
  const Plan temperatures{plan.chains, 0, ceil_div(plan.sweeps, kSteps)};
  Backend& backend = run.open_backend(
      {.core_seconds = 2 * (target.core_seconds() + 1e-9) * plan.updates(variables),
       .sweeps = plan.sweeps / 4.0,
       .bytes = 50 * ChainField::bytes(target, plan.chains)});
  Pilots pilots(backend, target, plan.chains, options.start, run.seed());
  pilots.tune(/*by_coordinate=*/false);
  const Pilots::Steps unheated = pilots.steps();

  Mode mode{target.names(), {}, -std::numeric_limits<double>::infinity()};
  std::vector<double> heights;
  double shortfall = 0;  // Of the best chain, below the record.
  double last_gain = 0;  // The share of the schedule at which the record last rose by much.
  const auto is_much = [&](double gain) {
    return gain > 1e-7 + 1e-14 * std::abs(mode.log_density);
  };
  const auto look = [&](double share) {
    heights = pilots.field().log_densities();
    const auto best = std::ranges::max_element(heights);
    shortfall = mode.log_density - *best;
    if (shortfall >= 0) return;
    const std::vector<double> points = pilots.field().points();
    const auto point = points.begin() + (best - heights.begin()) * variables;
    mode.point.assign(point, point + variables);
    mode.log_density = *best;
    if (is_much(-shortfall)) last_gain = share;
  };
  look(0);

  // Hot enough for a usual chain to reach the best one's height, given what each variable's own
  // jitter explains.
  const double hottest = std::max((mode.log_density - select_median(heights)) / variables, 1.0);
  double reached = 0;
  run.follow_schedule(temperatures, [&](const Clock& /*clock*/, double share) {
    // A heated density need not fall away, so chains may have strayed for good.
    if (reached < 0.5 && share >= 0.5)
      pilots.gather(mode.point, mode.log_density - hottest * variables, unheated);
    pilots.anneal(coldness_at(reached = share, hottest), kSteps);
    look(share);
  });
  mode.converged = last_gain < reached - 0.08 && !is_much(shortfall);
  mode.run = run.report();
  mode.run.sweeps *= kSteps;
  return mode;
}

}  // namespace heatbath
