// The best assignment by simulated annealing, in many independent chains.

#include <algorithm>
#include <cmath>

#include "host/checkpoint/archive.hpp"
#include "host/infer/methods.hpp"
#include "host/infer/path.hpp"
#include "host/infer/seeds.hpp"
#include "host/sampler/annealing_doubt.hpp"

namespace heatbath {
namespace {

constexpr double kUsualCoreSeconds = 2;

/// How much colder a quench is than where the weaker ties are settled.
constexpr double kQuench = 1000;

/// The best state that any chain has been seen in, which need not be one that a chain ends in.
class Record {
 public:
  Record(const Chainwork& work, GraphField& field)
      : field_(field), interval_(work.sweeps_in(kCoreSecondsALook, field.chains(), 4)) {}

  void offer() {
    if (++sweeps_ % interval_ == 0) look();
  }

  void look() {
    field_.weigh(0);
    const std::vector<double> energies = field_.energies();
    const auto least = std::ranges::min_element(energies);
    if (*least >= energy_) return;
    const auto chain = static_cast<int>(least - energies.begin());
    const Snapshot snapshot = field_.snapshot();
    if (!snapshot.is_allowed(chain)) return;
    energy_ = *least;
    states_ = snapshot.states(chain);
  }

  /// Empty if none was allowed.
  [[nodiscard]] const std::vector<int>& states() const { return states_; }

  void describe(const Archive& archive, const std::vector<int>& cardinalities) {
    archive.count("sweeps", sweeps_);
    archive.value("energy", energy_);
    archive.list("states", states_);
    archive.expect(states_.empty() || is_assignment(states_, cardinalities), "states");
  }

 private:
  static constexpr double kCoreSecondsALook = 2e-5;

  GraphField& field_;
  int interval_;
  int sweeps_ = 0;
  double energy_ = HUGE_VAL;
  std::vector<int> states_;
};

/// A state that evidence or zeros rule out gives way to the last one left.
void plant_starts(const Chainwork& work, GraphField& field) {
  const Lists<int>& starts = work.options.annealing.starts;
  Snapshot snapshot = field.snapshot();
  std::vector<int> states(work.design.problem.variables());
  for (int chain = 0; chain < field.chains(); ++chain) {
    for (std::size_t v = 0; v < states.size(); ++v) {
      const auto left = work.design.problem.model_states[v];
      const auto found = std::find(left.begin(), left.end() - 1, starts[chain % starts.size()][v]);
      states[v] = static_cast<int>(found - left.begin());
    }
    snapshot.set_states(chain, states);
  }
  field.restore(snapshot);
}

/// Unless there is a schedule, cools in equal ratios to where the weaker ties are settled, and then
/// quenches. One more sweep comes first, to start the chains. `made` counts them all, from where
/// a run that resumes had come to.
void cool(const Chainwork& work, GraphField& field, Record& record, int sweeps, int& made) {
  constexpr double kQuenchShare = 0.04;
  const Ties& ties = work.design.ties;
  const Path cooling = Path::geometric(ties.freezing_beta, ties.frozen_beta);
  const Path quench = Path::geometric(cooling.beta_at(1), kQuench * ties.frozen_beta);
  const Annealing& given = work.options.annealing;
  const auto beta_at = [&](double share) {
    if (const auto betas = static_cast<double>(given.schedule.size()); betas > 0) {
      const double middle_of_sweep = (share * (sweeps + 1.0) - 1.5) / sweeps;
      return given.schedule[static_cast<int>(std::clamp(middle_of_sweep * betas, 0.0, betas - 1))];
    }
    return share < 1 - kQuenchShare ? cooling.beta_at(share / (1 - kQuenchShare))
                                    : quench.beta_at(1 - (1 - share) / kQuenchShare);
  };
  const auto sweep = [&](const Clock& clock, double share) {
    const bool is_first = made++ == 0;
    if (is_first && given.starts.size() > 0) return plant_starts(work, field);
    field.sweep(clock, is_first && share < 1 ? 0 : beta_at(share));
    record.offer();
  };
  work.run.follow_schedule({field.chains(), 0, sweeps + 1}, sweep, made);
  field.weigh(0);
}

}  // namespace

Inference anneal(const Chainwork& work) {
  const GraphProblem& problem = work.design.problem;
  Plan plan = work.plan({2 * work.design.whole_groups(1), 0, 1});
  // Blocks with no cuts find the best state in one cold sweep.
  const int ample =
      work.design.is_exact ? 50 : 1000 + 100 * std::min(work.design.free_variables, 1000);
  const int usual = std::min(work.sweeps_in(kUsualCoreSeconds, plan.chains, 200), ample);
  plan.sweeps =
      work.options.effort.sweeps.value_or(work.uses_all_time() ? Plan::kMaxSweeps : usual);
  work.run.checkpoint().require("schedule length", plan.sweeps);
  GraphField field = work.open(plan.chains, 1, plan.sweeps);
  Record record(work, field);

  bool tries = work.design.ties.has_zeros;
  int made = 0;
  const bool is_loaded = work.run.checkpoint().keep("annealing", [&](const Archive& archive) {
    field.describe(archive.in("field"));
    record.describe(archive.in("record"), problem.cardinalities);
    archive.flag("is trial", tries);
    archive.count("made", made, 0, work.run.sweeps_made());
  });

  work.run.aim_at(0);
  if (!is_loaded) {
    constexpr int kSweeps = 4;
    work.run.at_one_go([&] {
      settle_seeds(work, field, kSweeps, kQuench * work.design.ties.frozen_beta);
      record.look();
    });
  }

  // Short trials raise the penalty on zeros until enough chains end without paying it.
  constexpr int kTrialSweeps = 100;
  for (; tries && work.run.time_used() < 0.1; made = 0) {
    cool(work, field, record, kTrialSweeps, made);
    tries = field.stiffen() && !work.run.is_over();
  }
  const int trial_sweeps = work.run.sweeps_made() - made;
  work.run.aim_at(1);
  cool(work, field, record, plan.sweeps, made);
  work.rest(/*is_finished=*/true);

  Inference result = work.result(
      field.updates(), {plan.chains, trial_sweeps + 1, work.run.sweeps_made() - trial_sweeps - 1});
  result.doubt = annealing_doubt(result.run);
  const Snapshot ends = field.snapshot();
  std::vector<double> logs(plan.chains);
  for (int chain = 0; chain < plan.chains; ++chain) {
    const std::vector<int> states = ends.states(chain);
    logs[chain] = problem.log_weight(states);
    if (work.options.annealing.keep_ends) result.ends.add(states);
  }
  const auto best_end = std::ranges::max_element(logs);
  const double seen = record.states().empty() ? -HUGE_VAL : problem.log_weight(record.states());
  const double best = std::max(*best_end, seen);
  if (best == -HUGE_VAL) throw work.found_nothing();
  result.assignment =
      best == seen ? record.states() : ends.states(static_cast<int>(best_end - logs.begin()));
  result.sampling->hits = static_cast<int>(std::ranges::count_if(
      logs, [&](double log) { return best - log <= 1e-12 * std::abs(best); }));
  return result;
}

}  // namespace heatbath
