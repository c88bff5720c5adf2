#include "host/infer/importance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "host/stats/moments.hpp"

namespace heatbath {

void Importance::run(double tolerance, int most, double time_share) {
  constexpr int kFirstRound = 64;
  const Ties& ties = work_.design.ties;
  Path path({0, std::min({ties.easy_beta, 1 / ties.widest_range, end_ / 2}), end_},
            std::vector<double>(3));
  for (int sweeps = std::min(kFirstRound, most);;) {
    const double start = work_.run.time_used();
    if (end_ == 1) work_.run.aim_at(work_.uses_all_time() ? 0 : 1.0 * sweeps / most);
    before_ = std::exchange(last_, anneal(path, sweeps));
    if (sweeps == most || work_.run.is_over()) return;
    if (before_.sweeps > 0 && last_.log_z.error <= tolerance && !doubt()) return;
    if (end_ == 1) field_.stiffen();

    // The last round has all the sweeps or time that are left.
    const double now = work_.run.time_used();
    const double affordable = now > start ? sweeps * (time_share - now) / (now - start) : HUGE_VAL;
    if (affordable < sweeps) return;
    const double left = std::min<double>(most, affordable);
    if (left < 16.0 * sweeps) most = static_cast<int>(left);
    sweeps = left < 16.0 * sweeps ? most : 4 * sweeps;
  }
}

/// Follows the path, and replaces it with the one that it measures.
Importance::Round Importance::anneal(Path& path, int sweeps) {
  constexpr int kKnots = 32;
  const int first = work_.run.sweeps_made();
  std::vector<double> betas;
  std::vector<double> energies;
  double beta = 0;
  const auto step_to = [&](double next, bool is_knot) {
    field_.weigh(next - beta);
    if (is_knot) {
      betas.push_back(beta);
      energies.push_back(mean_of(field_.energies()));
    }
    beta = next;
  };
  work_.run.follow_schedule(
      {field_.chains(), 0, sweeps + 1}, [&](const Clock& clock, double share) {
        const bool is_knot = share * kKnots >= static_cast<double>(betas.size());
        if (static_cast<int>(clock.sweep) > first) step_to(path.beta_at(share), is_knot);
        field_.sweep(clock, beta);
      });
  const bool has_arrived = beta == end_;
  step_to(end_, true);
  if (has_arrived) path = Path(std::move(betas), energies);
  Round round = mean_weight();
  round.sweeps = work_.run.sweeps_made() - first - 1;
  return round;
}

Importance::Round Importance::mean_weight() {
  std::vector<double> weights = field_.take_sums();
  const Snapshot ends = field_.snapshot();
  for (int chain = 0; chain < field_.chains(); ++chain) {
    if (end_ == 1 && !ends.is_allowed(chain)) weights[chain] = HUGE_VAL;
  }
  const double least = std::ranges::min(weights);
  if (std::isinf(least)) return {};
  for (double& weight : weights) weight = std::exp(least - weight);
  const double mean = mean_of(weights);
  const double relative_variance = variance_of(weights) / (mean * mean);
  double log_z = std::log(mean) - least;
  for (const int states : work_.design.problem.cardinalities) log_z += std::log(states);
  return {.log_z = {log_z, std::sqrt(relative_variance / field_.chains())},
          .ess = field_.chains() / (1 + relative_variance)};
}

std::optional<std::string> Importance::doubt() const {
  const double least_ess = std::max(field_.chains() / 4.0, 12.0);
  if (last_.ess < least_ess) {
    return fmt::format("the importance weights of {} chains are worth only {:.1f}", field_.chains(),
                       last_.ess);
  }
  const double change = std::abs(last_.log_z.mean - before_.log_z.mean);
  if (before_.ess < least_ess ||
      change <= 1e-4 + 4 * std::hypot(last_.log_z.error, before_.log_z.error)) {
    return std::nullopt;
  }
  return fmt::format("log10 Z changed by {:.2g} when the annealing was slowed",
                     change / std::numbers::ln10);
}

}  // namespace heatbath
