#pragma once

#include <optional>
#include <string>
#include <vector>

#include "heatbath/graph.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

enum class Task {
  marginals,   ///< And samples, if any are asked for.
  normaliser,  ///< Z: the sum of the weights of the assignments that agree with the evidence.
  best,        ///< An assignment of the greatest weight.
};

enum class Method {
  automatic,  ///< `exact` where that takes a few seconds, or fits the time limit.
  gibbs,
  exact,  ///< Bucket elimination, for up to 2^31 table entries.
};

/// For Task::best by sampling.
struct Annealing {
  /// Multiples of beta, each for an equal share of the sweeps. By default they suit the weights.
  std::vector<double> schedule;

  Lists<int> starts;  ///< Assignments, which are dealt out to the chains. By default random ones.
  bool keep_ends = false;
};

/// With no `effort.sweeps`, sampling goes on until the error is within the tolerance. Given a time
/// limit and no tolerance, it uses all of the time.
struct InferOptions {
  Task task = Task::marginals;
  std::vector<Observation> evidence;
  double beta = 1;  ///< Every weight is raised to this power. A weight of 0 stays 0.
  int samples = 0;  ///< How many assignments to draw along with the marginals.

  Method method = Method::automatic;
  bool tempering = true;
  std::optional<bool> blocks;       ///< By default where variables are tightly tied.
  std::optional<double> tolerance;  ///< For Sampling::error: 0.002, or for log10 Z 0.01.
  Effort effort;
  RunOptions run;
  Annealing annealing;
};

/// How the chains went.
struct Sampling {
  /// The standard error of log10 Z, or the mean over variables of their marginals' largest.
  std::optional<double> error;
  std::optional<double> rhat;  ///< The worst variable's.
  std::optional<double> ess;   ///< How many equal weights the importance weights are worth.
  std::optional<int> hits;     ///< How many chains ended with the best weight.

  std::vector<double> betas;       ///< The tempering ladder, as shares of beta, up to 1.
  std::vector<double> swap_rates;  ///< Between each of them and the next.
  double round_trips = 0;          ///< States that came from the hottest to the coldest, a chain.

  int colours = 0;        ///< The stages of a sweep.
  int largest_block = 1;  ///< In variables.
  double updates_per_ns = 0;
};

/// It has what the task asks for.
struct Inference {
  Lists<double> marginals;        ///< For each variable, the probability of each state.
  Lists<double> errors;           ///< Their standard errors, if they were sampled.
  Lists<int> samples;             ///< Fewer than asked for only if the sweeps were too few.
  std::optional<double> log10_z;  ///< Exact marginals come with it.
  std::vector<int> assignment;
  double log10_weight = 0;  ///< Of the assignment.
  Lists<int> ends;          ///< With `keep_ends`, the assignment that each chain ended in.

  std::optional<Sampling> sampling;  ///< None for an exact answer.
  std::optional<std::string> doubt;  ///< Why the chains do not support the answer, if so.
  RunReport run;
};

/// Throws InputError for a bad option, if no assignment is possible, or if the exact method is
/// asked for more than it can do. Throws Error if the chains find no possible assignment, or if
/// an elimination is cancelled, since that has no result so far.
Inference infer(const FactorGraph& model, const InferOptions& options = {});

}  // namespace heatbath
