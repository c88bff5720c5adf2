#include "host/infer/importance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "host/checkpoint/archive.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

constexpr int kFirstRound = 64;

Path first_path(const Ties& ties, double end) {
  return {{0, std::min({ties.easy_beta, 1 / ties.widest_range, end / 2}), end},
          std::vector<double>(3)};
}

void describe_round(const Archive& archive, Importance::Round& round) {
  archive.value("log z", round.log_z.mean);
  archive.value("error", round.log_z.error);
  archive.value("ess", round.ess);
  archive.count("sweeps", round.sweeps);
}

}  // namespace

Importance::Importance(const Chainwork& work, GraphField& field, double end, int most)
    : work_(work),
      field_(field),
      end_(end),
      most_(most),
      sweeps_(std::min(kFirstRound, most)),
      path_(first_path(work.design.ties, end)) {
  work.run.checkpoint().keep("importance", [this](const Archive& archive) { describe(archive); });
}

void Importance::describe(const Archive& archive) {
  field_.describe(archive.in("field"));
  archive.count("most", most_, 1, Plan::kMaxSweeps);
  archive.count("sweeps", sweeps_, 0, most_);
  path_.describe(archive.in("path"));
  archive.count("made", way_.made, 0, sweeps_);
  archive.value("beta", way_.beta);
  archive.list("betas", way_.betas);
  way_.energies.resize(way_.betas.size());
  archive.values("energies", std::span(way_.energies));
  describe_round(archive.in("before"), before_);
  describe_round(archive.in("last"), last_);
}

void Importance::run(double tolerance, double time_share) {
  while (sweeps_ > 0) {
    const double start = work_.run.time_used();
    if (end_ == 1) work_.run.aim_at(work_.uses_all_time() ? 0 : 1.0 * sweeps_ / most_);
    before_ = std::exchange(last_, anneal());
    sweeps_ = next_sweeps(tolerance, time_share, start);
  }
}

/// After a round that began at the share `start` of the time. It is 0 if no other is to follow.
int Importance::next_sweeps(double tolerance, double time_share, double start) {
  if (sweeps_ == most_ || work_.run.is_over()) return 0;
  if (before_.sweeps > 0 && last_.log_z.error <= tolerance && !doubt()) return 0;
  if (end_ == 1) field_.stiffen();

  // The last round has all the sweeps or time that are left.
  const double now = work_.run.time_used();
  const double affordable = now > start ? sweeps_ * (time_share - now) / (now - start) : HUGE_VAL;
  if (affordable < std::min<double>(most_, 16.0 * sweeps_)) work_.run.cut_short();
  if (affordable < sweeps_) return 0;
  const double left = std::min<double>(most_, affordable);
  if (left >= 16.0 * sweeps_) return 4 * sweeps_;
  most_ = static_cast<int>(left);
  return most_;
}

/// Follows the path, and replaces it with the one that it measures.
Importance::Round Importance::anneal() {
  constexpr int kKnots = 32;
  const auto step_to = [&](double next, bool is_knot) {
    field_.weigh(next - way_.beta);
    if (is_knot) {
      way_.betas.push_back(way_.beta);
      way_.energies.push_back(mean_of(field_.energies()));
    }
    way_.beta = next;
  };
  const auto sweep = [&](const Clock& clock, double share) {
    const bool is_knot = share * kKnots >= static_cast<double>(way_.betas.size());
    if (way_.made++ > 0) step_to(path_.beta_at(share), is_knot);
    field_.sweep(clock, way_.beta);
  };
  work_.run.follow_schedule({field_.chains(), 0, sweeps_ + 1}, sweep, way_.made);
  const bool has_arrived = way_.beta == end_;
  step_to(end_, true);
  if (has_arrived) path_ = Path(std::move(way_.betas), way_.energies);
  Round round = mean_weight();
  round.sweeps = std::exchange(way_, {}).made - 1;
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
