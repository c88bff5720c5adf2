// Stochastic ascent of the likelihood. Its gradient is the samples' sums less the model's, for
// which chains stand in that go on from step to step. The result is the mean of the later steps.

#include "host/fit/persistent_chains.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/fit/curvature.hpp"
#include "host/fit/model_chains.hpp"

namespace heatbath {
namespace {

constexpr int kLeastSteps = 600;
constexpr int kUsualWarmup = 200;

/// The chains' states over all steps, for each sample, so that their noise is well below its own.
constexpr double kDrawsASample = 75;

/// A step's length, as a share of Newton's in the most curved direction.
constexpr double kBoldness = 0.5;

/// Tempering takes so many times more and shorter steps, with the square of that fewer chains.
constexpr int kLonger = 4;

/// The most that an attempt may cost, by the design's estimate, if chains were not asked for.
constexpr double kUnaskedCoreSeconds = 100;

Plan usual_plan(double samples) {
  const double draws = kDrawsASample * samples;
  const double chains = std::clamp(draws / kLeastSteps, 256.0, 8192.0);
  const double sweeps = ModelChains::kSweepsALook * std::max<double>(draws / chains, kLeastSteps);
  return {static_cast<int>(chains), kUsualWarmup,
          static_cast<int>(std::min<double>(sweeps, Plan::kMaxSweeps))};
}

/// Blocks cost some ten times a single site, and repay it only where ties are strong.
InferOptions sampling_for(const GraphProblem& tables) {
  constexpr double kStrong = 2;
  const auto is_strong = [](double strength) { return strength > kStrong; };
  if (std::ranges::any_of(Ties(tables).strengths, is_strong)) return {};
  return {.blocks = false};
}

/// The mean of some vectors.
class Mean {
 public:
  explicit Mean(std::vector<double> until_any) : values_(std::move(until_any)) {}

  void add(std::span<const double> next) {
    ++count_;
    for (std::size_t i = 0; i < next.size(); ++i) values_[i] += (next[i] - values_[i]) / count_;
  }

  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  std::vector<double> values_;
  double count_ = 0;
};

/// One fit and its test, with the progress from `from` to `to`.
struct Attempt {
  const Problem& problem;
  ModelChains chains;
  Run& run;
  Plan plan;
  double from;
  double to;

  ChainFit make(std::span<const double> start, double rate) {
    ChainFit fit = test(learn({start.begin(), start.end()}, rate), 0.75);
    fit.has_moved = true;
    return fit;
  }

  std::vector<double> learn(std::vector<double> weights, double rate) {
    restart(weights, 0);
    // Where the chains are far from the samples, the samples' variance is too low a curvature.
    std::vector<double> unrest(weights.size(), problem.samples / chains.size());
    const auto step = [&](std::vector<double> sums) {
      const std::vector<double> gradient = gradient_at(weights, std::move(sums));
      for (std::size_t i = 0; i < weights.size(); ++i) {
        weights[i] += rate * gradient[i] / (problem.spreads[i] * problem.spreads[i] + unrest[i]);
        unrest[i] = 0.9 * unrest[i] + 0.1 * std::abs(gradient[i]);
      }
      chains.set_weights(weights);
    };
    aim_at(0.25);
    chains.observe(plan.sweeps / 3, step);
    Mean mean(weights);
    aim_at(0.75);
    chains.observe(plan.sweeps - plan.sweeps / 3, [&](std::vector<double> sums) {
      step(std::move(sums));
      mean.add(weights);
    });
    return mean.values();
  }

  /// Chains that do not mix can be herded to the samples' sums by any weights. Fresh ones cannot.
  ChainFit test(std::vector<double> weights, double share) {
    restart(weights, share);
    Mean mean(std::vector(weights.size(), 0.0));
    aim_at(1);
    chains.observe(plan.sweeps / 3, [&](const std::vector<double>& sums) { mean.add(sums); });
    double worst = 0;
    for (std::size_t i = 0; const double excess : gradient_at(weights, mean.values()))
      worst = std::max(worst, std::abs(excess) / problem.spreads[i++]);
    return {std::move(weights), run.is_over() ? std::nullopt : std::optional(worst), chains.rungs(),
            plan};
  }

  void restart(std::span<const double> weights, double share) {
    aim_at(share);
    chains.set_weights(weights);
    chains.restart(plan.warmup);
  }

  void aim_at(double share) const { run.aim_at(std::lerp(from, to, share)); }

  [[nodiscard]] std::vector<double> gradient_at(std::span<const double> weights,
                                                std::vector<double> sums) const {
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = problem.sums[i] - sums[i] * problem.samples / chains.size();
    static_cast<void>(problem.penalise(0, weights, sums));
    return sums;
  }
};

}  // namespace

std::optional<ChainFit> fit_by_chains(const Problem& problem, const RowsView& rows,
                                      std::span<const double> start, ChainTask task,
                                      const Effort& effort, Run& run) {
  const bool is_asked = task == ChainTask::fit;
  const GraphProblem tables = problem.family.tables(start);
  if (!is_asked && std::ranges::max(tables.cardinalities) > SweepDesign::kMostStates)
    return std::nullopt;
  const SweepDesign design(ProblemGraph{tables}, sampling_for(tables));
  Plan plan = usual_plan(problem.samples).with(effort);
  plan.chains = design.whole_groups(plan.chains);
  const auto cost_of = [&](int rungs) {
    return design.cost(1.0 * plan.chains * rungs, plan.all_sweeps());
  };
  if (!is_asked && cost_of(1).core_seconds > kUnaskedCoreSeconds) return std::nullopt;

  Backend& backend = run.open_backend(cost_of(1));
  const auto attempt = [&](double hottest, double from, double to) {
    return Attempt{problem, {problem.family, {backend, design, plan.chains}, run, hottest},
                   run,     plan,
                   from,    to};
  };
  std::optional<ChainFit> best;
  const auto consider = [&best](ChainFit fit) {
    if (!best || fit.mismatch.value_or(HUGE_VAL) < best->mismatch) best = std::move(fit);
  };
  if (!is_asked) consider(attempt(1, 0.5, 0.6).test({start.begin(), start.end()}, 0));
  if (task == ChainTask::test || (best && best->matches())) return best;

  const double rate = kBoldness / greatest_curvature(problem, rows);
  consider(attempt(1, 0.6, 0.8).make(start, rate));
  plan.chains = design.whole_groups(ceil_div(plan.chains, kLonger * kLonger));
  plan.sweeps = std::min(kLonger * plan.sweeps, Plan::kMaxSweeps);
  const bool may_temper =
      is_asked || cost_of(ModelChains::kMostRungs / 2).core_seconds < kUnaskedCoreSeconds;
  if (!best->matches() && may_temper && !design.ties.are_loose) {
    require_memory(cost_of(ModelChains::kMostRungs).bytes);
    consider(attempt(design.ties.easy_beta, 0.8, 1).make(start, rate / kLonger));
  }
  return best;
}

}  // namespace heatbath
