#include "host/infer/tempering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/checkpoint/archive.hpp"
#include "host/infer/ladder.hpp"
#include "host/infer/seeds.hpp"

namespace heatbath {

Tempering::Tempering(const Chainwork& work)
    : work_(work),
      run_(work.run),
      most_rungs_(most_rungs(work)),
      plan_(settled_plan()),
      field_(work.open(plan_.chains, std::min(most_rungs_, 16), plan_.sweeps)),
      tallies_(field_, work.design.problem),
      left_(plan_.warmup - 1) {
  run_.checkpoint().keep("tempering", [this](const Archive& archive) { describe(archive); });
}

Plan Tempering::settled_plan() const {
  Plan plan = work_.plan({most_rungs_ > 1 ? kMaxLanes : 64, default_warmup(), 2000});
  run_.checkpoint().require("chains", plan.chains);
  run_.checkpoint().settle("warmup", plan.warmup, work_.options.effort.warmup.has_value());
  return plan;
}

void Tempering::describe(const Archive& archive) {
  field_.describe(archive.in("field"), /*has_ladder=*/true);
  tallies_.describe(archive.in("tallies"));
  archive.count("round", round_, kFirstRound, 4 * Plan::kMaxSweeps);
  archive.count("left", left_, -2 * kTrimmingRound, 4 * Plan::kMaxSweeps);
  archive.count("made in round", made_in_round_, 0, 2 * round_);
  archive.count("warmup", warmup_);
  archive.count("stretch end", stretch_end_, 0, Plan::kMaxSweeps);
  archive.count("observed", observed_, 0, stretch_end_);
}

int Tempering::default_warmup() const {
  const bool adapts = most_rungs_ > 1 || work_.design.ties.has_zeros;
  const int least = adapts ? 4 * kTrimmingRound : 3 * kFirstRound;
  if (const auto sweeps = work_.options.effort.sweeps) return std::max(*sweeps / 4, least);
  return work_.uses_all_time() && most_rungs_ > 1 ? Plan::kMaxSweeps / 8 : least;
}

void Tempering::advance(int sweeps, double weight, const std::function<void()>& after_sweep) {
  run_.loop({plan_.chains, 0, sweeps}, [&](const Sweep& sweep) {
    // The very first sweep scatters the chains.
    field_.temper(sweep.clock, weight, sweep.clock.sweep == 0 ? 0 : 1);
    if (after_sweep) after_sweep();
  });
}

void Tempering::warm_up() {
  if (warmup_ > 0) return;
  const Effort& effort = work_.options.effort;
  Ladder ladder(work_, field_, most_rungs_);
  run_.aim_at(0);
  if (run_.sweeps_made() == 0) {
    ladder.start();
    advance(1, 1, {});
    if (work_.design.may_hide_modes()) plant_seeds(work_, field_);
  }
  for (; left_ > 0 && !run_.is_over(); round_ *= 2) {
    const int sweeps = left_ < 2 * round_ ? left_ : round_;
    advance(sweeps - made_in_round_, 1.0 / sweeps, [&] { ++made_in_round_; });
    made_in_round_ = 0;
    left_ -= sweeps;
    if (left_ == 0) break;
    if (run_.time_used() > 1.0 / 12) {
      run_.cut_short();
      break;
    }
    if (field_.stiffen() && !effort.warmup && !effort.sweeps) left_ += round_;
    if (rungs() > 1) ladder.fit(round_ > 2 * kFirstRound);
    if (round_ == kTrimmingRound && left_ > round_) run_.at_one_go([&] { left_ -= ladder.trim(); });
  }
  warmup_ = run_.sweeps_made();
}

bool Tempering::observe(const std::function<void()>& after_sweep,
                        const std::function<double()>& progress, int least, int at_most) {
  constexpr int kLeastSweeps = 256;
  constexpr double kLeastCoreSeconds = 0.01;
  const double replicas = 1.0 * rungs() * plan_.chains;
  const bool is_told = work_.options.effort.sweeps.has_value();
  least = std::max(least, work_.sweeps_in(kLeastCoreSeconds, replicas, kLeastSweeps));
  const int most = work_.most_sweeps(replicas, least);
  const auto is_enough = [&] {
    if (observed_ >= most) return true;
    if (is_told || work_.uses_all_time() || observed_ < least) return false;
    share_ = std::max(share_, progress());
    return share_ >= 1;
  };
  // A run that resumes may have ended already, or be asked for other sweeps.
  if (is_told) run_.checkpoint().require_no_more(observed_, most);
  stretch_end_ = std::clamp(most, observed_, stretch_end_);
  if (observed_ == stretch_end_ && is_enough()) return true;
  for (const int end = observed_ + std::min(at_most, most); observed_ < end;) {
    if (observed_ == stretch_end_) {
      const int wanted = is_told ? ceil_div(most, 8) : std::max(observed_ / 4, kFirstRound);
      stretch_end_ += std::min({wanted, Tallies::kMostSweepsUnmarked, most - observed_});
    }
    share_ = std::max(share_, work_.uses_all_time() ? 0 : 1.0 * stretch_end_ / most);
    run_.aim_at(share_);
    advance(std::min(stretch_end_, end) - observed_, 0, [&] {
      tallies_.add();
      after_sweep();
      ++observed_;
    });
    if (observed_ < stretch_end_ && !run_.is_over()) break;
    tallies_.mark();
    if (!is_told) tallies_.forget((warmup_ + observed_) / 4 - warmup_);
    if (run_.is_over() || is_enough()) return true;
  }
  return false;
}

std::optional<std::string> Tempering::doubt_of(const SampledMarginals& found,
                                               double most_rhat) const {
  constexpr double kLeastRoundTrips = 4;
  constexpr double kLeastAllowed = 0.05;
  const double allowed = found.draws / plan_.chains / (observed_ - tallies_.forgotten());
  if (found.rhat > most_rhat) {
    return fmt::format("the chains disagree: R-hat is {:.2f} at the worst variable", found.rhat);
  }
  if (allowed < kLeastAllowed) {
    return fmt::format("only {:.2g}% of the chains' states were possible ones", 100 * allowed);
  }
  if (rungs() == 1 || found.round_trips >= kLeastRoundTrips) return std::nullopt;
  return fmt::format("only {:.2g} states a chain have crossed the tempering ladder",
                     found.round_trips);
}

Inference Tempering::result(const SampledMarginals& found, double other_updates) const {
  Inference result = work_.result(
      field_.updates() + other_updates,
      {plan_.chains, warmup_ + tallies_.forgotten(), observed_ - tallies_.forgotten()});
  result.sampling->betas = field_.betas();
  result.sampling->swap_rates = field_.swap_rates();
  result.sampling->round_trips = found.round_trips;
  return result;
}

}  // namespace heatbath
