#pragma once

// The ways to answer a question about a GraphProblem. Each answers in the problem's own states.

#include "heatbath/infer.hpp"
#include "host/infer/graph_field.hpp"

namespace heatbath {

/// infer(), on a back end of the caller's choice.
Inference infer(const FactorGraph& model, const InferOptions& options, BackendChoice choice);

Inference eliminate(const GraphProblem& problem, EliminationOrder order,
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

  /// Opens the run's back end, for about so many sweeps at so many betas.
  [[nodiscard]] GraphField open(int chains, int betas, int sweeps) const;

  /// A result with the run's report and the rate since `start_seconds`.
  [[nodiscard]] Inference result(const GraphField& field, double start_seconds, int sweeps) const;

  /// The error for chains that never met every constraint.
  [[nodiscard]] Error found_nothing() const;
};

/// By parallel tempering.
Inference sample_marginals(const Chainwork& work);

/// By annealed importance sampling.
Inference sample_normaliser(const Chainwork& work);

/// By simulated annealing.
Inference anneal(const Chainwork& work);

}  // namespace heatbath
