#include "heatbath/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>

#include "host/fit/exact_likelihood.hpp"
#include "host/fit/maximise.hpp"
#include "host/fit/pseudo_likelihood.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"
#include "kernels/cpu/cpu_backend.hpp"

namespace heatbath {
namespace {

/// The table entries of one elimination, of which a fit takes some hundreds.
constexpr double kCheapEntries = 0x1p18;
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

  /// Has the progress from `from` to `to`, and that much of any time limit. Returns whether it
  /// reached the peak.
  bool climb(const Problem& problem, const Objective& objective, std::vector<double>& weights,
             double from, double to) {
    constexpr double kUsualEvaluations = 30;
    return maximise(problem, objective, weights, [&](int evaluations) {
      const double share = from + (to - from) * evaluations / (evaluations + kUsualEvaluations);
      if (options_.progress && !options_.progress(share)) ending_ = Ending::cancelled;
      if (ending_ == Ending::cancelled) return false;
      const bool is_late = options_.time_limit && seconds() > to * *options_.time_limit;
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

std::optional<ExactLikelihood> exact_if_chosen(const Problem& problem, FitMethod method) {
  if (method == FitMethod::automatic) return ExactLikelihood::within(problem, kCheapEntries);
  if (method != FitMethod::exact) return std::nullopt;
  if (auto exact = ExactLikelihood::within(problem, kMostEntries)) return exact;
  throw InputError(
      "the graph is too tightly knit for an exact fit; use the method pseudo or chains");
}

}  // namespace

Fitted fit(const FactorGraph& structure, const Samples& samples, const FitOptions& options) {
  Search search(options.run);
  const Run run(options.run, backend_choice(options.run));
  require_between("the penalty", options.penalty, 1e-6, kLargestStrength);
  check_samples(structure, samples);
  const Rows rows = distinct_samples(samples);
  const auto domain = samples.were_spins ? Family::Domain::spin : Family::Domain::binary;
  const Problem problem(Family(structure, domain), rows.view(), options.penalty);
  const auto exact = exact_if_chosen(problem, options.method);

  const int threads = options.run.threads.value_or(cpu_threads());
  PseudoLikelihood pseudo(problem, rows.view(), threads);
  std::vector<double> weights = problem.centres;
  bool converged = search.climb(problem, std::ref(pseudo), weights, 0, exact ? 0.5 : 1);
  if (exact) converged = search.climb(problem, *exact, weights, 0.5, 1);

  Fitted fitted{.model = problem.family.model(weights),
                .method = exact ? FitMethod::exact : FitMethod::pseudo,
                .distinct_samples = rows.counts.size(),
                .weights = weights.size(),
                .unseen_entries = weights.size() - std::ranges::count(problem.centres, 0)};
  std::vector<double> gradient(weights.size());
  fitted.log_pseudo_likelihood = pseudo(weights, gradient) / problem.samples;
  if (exact) {
    fitted.log_likelihood = (*exact)(weights, gradient) / problem.samples;
  } else {
    fitted.tied = tied_scope(problem);
  }
  fitted.converged = converged && fitted.tied.empty();
  fitted.run = {.seed = run.seed(),
                .device = "cpu",
                .hardware = fmt::format("{} thread{}", threads, threads == 1 ? "" : "s"),
                .seconds = search.seconds(),
                .ending = search.ending()};
  return fitted;
}

}  // namespace heatbath
