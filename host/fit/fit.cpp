#include "heatbath/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "host/fit/exact_likelihood.hpp"
#include "host/fit/maximise.hpp"
#include "host/fit/persistent_chains.hpp"
#include "host/fit/pseudo_likelihood.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace heatbath {
namespace {

/// The table entries of one elimination, of which a fit takes some hundreds.
constexpr double kCheapEntries = 0x1p18;
constexpr double kBearableEntries = 0x1p23;
constexpr double kMostEntries = 0x1p28;

constexpr int kMostEvaluations = 20'000;

void check_samples(const FactorGraph& structure, const Samples& samples) {
  if (std::ssize(samples.states) != structure.variables()) {
    throw InputError(fmt::format("the samples have {} variables, and the structure {}",
                                 samples.states.size(), structure.variables()));
  }
  const std::size_t size = samples.states.front().size();
  require_between("the number of samples", static_cast<double>(size), 1,
                  std::numeric_limits<int>::max());
  for (int v = 0; v < structure.variables(); ++v) {
    if (samples.states[v].size() != size)
      throw InputError(fmt::format("variables 0 and {} have different numbers of samples", v));
    const auto [least, most] = std::ranges::minmax(samples.states[v]);
    for (const int state : {least, most})
      in_range(fmt::format("a state of variable {}", v), state, 0,
               structure.cardinalities()[v] - 1);
  }
}

Rows distinct_samples(const Samples& samples) {
  const std::vector<int> ones(samples.states.front().size(), 1);
  return *distinct_rows({{samples.states.begin(), samples.states.end()}, ones}, ones.size());
}

/// The progress and the time limit of the searches, which have no sweeps for a Run to count.
class Search {
 public:
  explicit Search(const RunOptions& options) : options_(options) {}

  /// Has the progress from `from` to `to`. Returns whether it reached the peak.
  bool climb(const Problem& problem, const Objective& objective, std::vector<double>& weights,
             double from, double to) {
    constexpr double kUsualEvaluations = 30;
    return maximise(problem, objective, weights, [&](int evaluations) {
      const double share = from + (to - from) * evaluations / (evaluations + kUsualEvaluations);
      if (options_.progress && !options_.progress(share)) ending_ = Ending::cancelled;
      if (ending_ == Ending::cancelled) return false;
      const bool is_late = options_.time_limit && seconds() > *options_.time_limit;
      if (is_late) ending_ = Ending::time_limit;
      return !is_late && evaluations < kMostEvaluations;
    });
  }

  [[nodiscard]] Ending ending() const { return ending_; }
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const RunOptions& options_;
  Ending ending_ = Ending::finished;
};

/// None unless the method may use it.
std::optional<ExactLikelihood> exact_for(const Problem& problem, FitMethod method) {
  if (method == FitMethod::automatic) return ExactLikelihood::within(problem, kBearableEntries);
  if (method != FitMethod::exact) return std::nullopt;
  if (auto exact = ExactLikelihood::within(problem, kMostEntries)) return exact;
  throw InputError(
      "the graph is too tightly knit for an exact fit; use the method pseudo or chains");
}

void record(const ChainFit& chains, Run& run, Fitted& fitted) {
  run.cut_short_if_over();
  fitted.run = run.report(chains.plan);
  fitted.mismatch = chains.mismatch;
  fitted.rungs = chains.rungs;
  if (chains.has_moved) fitted.method = FitMethod::chains;
  fitted.converged = chains.matches();
  if (chains.has_moved || chains.mismatch) fitted.tied.clear();
}

}  // namespace

Fitted fit(const FactorGraph& structure, const Samples& samples, const FitOptions& options) {
  Search search(options.run);
  Run run(options.run, backend_choice(options.run));
  require_between("the penalty", options.penalty, 1e-6, kLargestStrength);
  static_cast<void>(Plan{1, 0, 1}.with(options.effort));
  check_samples(structure, samples);
  const Rows rows = distinct_samples(samples);
  const auto domain = samples.were_spins ? Family::Domain::spin : Family::Domain::binary;
  const Problem problem(Family(structure, domain), rows.view(), options.penalty);
  const auto exact = exact_for(problem, options.method);

  const int threads = options.run.threads.value_or(cpu_threads());
  PseudoLikelihood pseudo(problem, rows.view(), threads);
  std::vector<double> weights = problem.centres;
  const bool is_only_pseudo = options.method == FitMethod::pseudo;
  const bool at_peak =
      search.climb(problem, std::ref(pseudo), weights, 0, is_only_pseudo ? 1 : 0.5);
  Fitted fitted{.model = structure,
                .distinct_samples = rows.counts.size(),
                .weights = weights.size(),
                .unseen_entries = weights.size() - std::ranges::count(problem.centres, 0),
                .tied = tied_scope(problem),
                .run = {.seed = run.seed(),
                        .device = "cpu",
                        .hardware = fmt::format("{} thread{}", threads, threads == 1 ? "" : "s")}};
  fitted.converged = at_peak && fitted.tied.empty();

  const bool is_exact =
      exact && (options.method == FitMethod::exact || exact->entries() <= kCheapEntries);
  if (!is_exact && !is_only_pseudo && search.ending() == Ending::finished) {
    const ChainTask task = options.method == FitMethod::chains ? ChainTask::fit
                           : exact                             ? ChainTask::test
                                                               : ChainTask::repair;
    if (auto chains = fit_by_chains(problem, rows.view(), weights, task, options.effort, run)) {
      record(*chains, run, fitted);
      weights = std::move(chains->weights);
    }
  }
  std::vector<double> gradient(weights.size());
  if (is_exact || (exact && !fitted.converged && !run.is_over())) {
    fitted.method = FitMethod::exact;
    fitted.converged = search.climb(problem, *exact, weights, 0.6, 1);
    fitted.log_likelihood = (*exact)(weights, gradient) / problem.samples;
    fitted.tied.clear();
    fitted.mismatch.reset();
  }

  fitted.model = problem.family.model(weights);
  fitted.log_pseudo_likelihood = pseudo(weights, gradient) / problem.samples;
  fitted.run.seconds = search.seconds();
  if (search.ending() != Ending::finished) fitted.run.ending = search.ending();
  return fitted;
}

}  // namespace heatbath
