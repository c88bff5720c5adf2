// log Z by annealed importance sampling (Neal, 2001), from the uniform distribution at beta 0.
// Rounds grow longer, and each takes its schedule from the energies that the one before met.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "host/infer/methods.hpp"
#include "host/infer/path.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

constexpr double kUsualTolerance = 0.01;
constexpr int kUsualChains = 128;
constexpr int kFirstRound = 64;
constexpr int kKnots = 32;

struct Round {
  double log10_z = -HUGE_VAL;
  double error = HUGE_VAL;
  double ess = 0;
  int sweeps = 0;
};

/// The mean of the chains' weights, with 0 for a chain that ends in a forbidden state.
Round mean_weight(const GraphProblem& problem, GraphField& field) {
  std::vector<double> weights = field.take_sums();
  const Snapshot ends = field.snapshot();
  for (int chain = 0; chain < field.chains(); ++chain) {
    if (!ends.is_allowed(chain)) weights[chain] = HUGE_VAL;
  }
  const double least = std::ranges::min(weights);
  if (std::isinf(least)) return {};
  for (double& weight : weights) weight = std::exp(least - weight);
  const double mean = mean_of(weights);
  const double relative_variance = variance_of(weights) / (mean * mean);
  double log_z = field.top() - least + std::log(mean);
  for (const int states : problem.cardinalities) log_z += std::log(states);
  return {.log10_z = log_z / std::numbers::ln10,
          .error = std::sqrt(relative_variance / field.chains()) / std::numbers::ln10,
          .ess = field.chains() / (1 + relative_variance)};
}

/// Follows the path, and replaces it with the one that it measures.
Round anneal_once(const Chainwork& work, GraphField& field, Path& path, int sweeps) {
  const int first = work.run.sweeps_made();
  std::vector<double> betas;
  std::vector<double> energies;
  double beta = 0;
  const auto step_to = [&](double next, double share) {
    field.weigh(next - beta);
    if (share * kKnots >= static_cast<double>(betas.size())) {
      betas.push_back(beta);
      energies.push_back(mean_of(field.energies()));
    }
    beta = next;
  };
  work.run.follow_schedule({field.chains(), 0, sweeps + 1}, [&](const Clock& clock, double share) {
    if (static_cast<int>(clock.sweep) > first) step_to(path.beta_at(share), share);
    field.sweep(clock, beta);
  });
  step_to(1, HUGE_VAL);
  if (betas.back() == 1 && betas.size() > 1) path = Path(std::move(betas), energies);
  Round round = mean_weight(work.design.problem, field);
  round.sweeps = work.run.sweeps_made() - first - 1;
  return round;
}

/// Uneven weights hide how far off their mean may be, and so does a round that the one before it
/// contradicts.
std::optional<std::string> doubt_of(const Round& round, const Round& before, int chains,
                                    double most_error) {
  if (round.ess < std::max(chains / 5.0, 12.0)) {
    return fmt::format("the importance weights of {} chains are worth only {:.1f}", chains,
                       round.ess);
  }
  if (round.error > most_error)
    return fmt::format("log10 Z is still uncertain by {:.2g}", round.error);
  const double change = std::abs(round.log10_z - before.log10_z);
  if (before.ess > chains / 5.0 && change > 1e-4 + 4 * std::hypot(round.error, before.error)) {
    return fmt::format("log10 Z changed by {:.2g} when the annealing was slowed", change);
  }
  return std::nullopt;
}

}  // namespace

Inference sample_normaliser(const Chainwork& work) {
  const InferOptions& options = work.options;
  const Plan plan = work.plan({kUsualChains, 0, 10'000});
  GraphField field = work.open(plan.chains, 1, plan.sweeps);
  const double start_seconds = work.run.report().seconds;
  const double tolerance = options.tolerance.value_or(kUsualTolerance);
  int most = options.run.time_limit
                 ? Plan::kMaxSweeps
                 : work.sweeps_in(Chainwork::kPatientCoreSeconds, plan.chains, 1000);
  if (options.effort.sweeps) most = plan.sweeps;

  const Ties& ties = work.design.ties;
  const double first_beta = std::min({ties.easy_beta, 1 / ties.widest_range, 0.5});
  Path path({0, first_beta, 1}, std::vector<double>(3));
  Round before;
  Round round;
  for (int sweeps = kFirstRound; round.sweeps < most; sweeps = std::min(4 * sweeps, most)) {
    // The last round has all the sweeps or time that are left.
    if (2 * sweeps > most || work.run.time_used() > 1.0 / 16) sweeps = most;
    work.run.aim_at(options.run.time_limit && !options.effort.sweeps ? 0 : 1.0 * sweeps / most);
    before = std::exchange(round, anneal_once(work, field, path, sweeps));
    if (sweeps == most || work.run.is_over()) break;
    const bool may_end = !options.effort.sweeps && !work.uses_all_time() && before.sweeps > 0;
    if (may_end && !doubt_of(round, before, plan.chains, tolerance)) break;
    field.stiffen();
  }
  if (round.ess == 0) throw work.found_nothing();

  Inference result = work.result(field, start_seconds, round.sweeps);
  const bool is_as_told = options.effort.sweeps && !work.run.is_over();
  result.doubt = doubt_of(round, before, plan.chains,
                          is_as_told ? HUGE_VAL : 1.5 * std::max(tolerance, kUsualTolerance));
  result.log10_z = round.log10_z;
  result.sampling->error = round.error;
  result.sampling->ess = round.ess;
  return result;
}

}  // namespace heatbath
