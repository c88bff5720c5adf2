#pragma once

// The ways to answer a question about a GraphProblem. Each answers in the problem's own states.

#include <cmath>

#include "heatbath/infer.hpp"
#include "host/infer/graph_field.hpp"

namespace heatbath {

/// infer(), on a back end of the caller's choice.
Inference infer(const FactorGraph& model, const InferOptions& given, BackendChoice choice);

Inference eliminate(const GraphProblem& problem, const EliminationOrder& order,
                    const InferOptions& options, std::uint64_t seed);

/// What the methods that sample have in common.
struct Chainwork {
  /// How long a run may go on if nothing else says, by the design's estimate of its cost.
  static constexpr double kPatientCoreSeconds = 60;

  const SweepDesign& design;
  const InferOptions& options;
  Run& run;

  /// The options' plan, with these defaults and with chains that fill whole groups.
  [[nodiscard]] Plan plan(const Plan& defaults) const;

  /// Whether it is the time limit that should end the run.
  [[nodiscard]] bool uses_all_time() const {
    return options.run.time_limit && !options.effort.sweeps && !options.tolerance;
  }

  /// How many sweeps of so many replicas take that long, but at least `least`.
  [[nodiscard]] int sweeps_in(double core_seconds, double replicas, int least) const;

  /// The sweeps that were asked for, or else the most that a run should go on for.
  [[nodiscard]] int most_sweeps(double replicas, int least) const;

  /// The error up to which an answer stands. One from as many sweeps as were asked for may have
  /// any.
  [[nodiscard]] double most_error(double usual_tolerance) const;

  /// Opens the run's back end, for about so many sweeps at so many betas.
  [[nodiscard]] GraphField open(int chains, int betas, int sweeps) const;

  /// Run::rest(), after loops that end early if the run is over. Call it before result().
  void rest(bool is_finished) const;

  /// A result with the run's report, and the rate in its loops.
  [[nodiscard]] Inference result(double updates, const Plan& done) const;

  /// The error for chains that never met every constraint.
  [[nodiscard]] Error found_nothing() const;
};

/// A guess at how far on a run is that has not ended, from its error.
inline double share_done(double error, double tolerance) {
  return std::fmin(std::pow(tolerance / error, 2), 0.9);
}

Inference sample_normaliser(const Chainwork& work);
Inference anneal(const Chainwork& work);

}  // namespace heatbath
