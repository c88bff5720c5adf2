#pragma once

#include <vector>

#include "heatbath/graph.hpp"

namespace heatbath {

enum class Task {
  marginals,   ///< And the normaliser.
  normaliser,  ///< Z: the sum of the weights of the assignments that agree with the evidence.
  best,        ///< An assignment of the greatest weight.
};

struct InferOptions {
  Task task = Task::marginals;
  std::vector<Observation> evidence;
  double beta = 1;  ///< Every weight is raised to this power. A weight of 0 stays 0.
};

/// It has what the task asks for.
struct Inference {
  Lists<double> marginals;  ///< For each variable, the probability of each state.
  double log10_z = 0;
  std::vector<int> assignment;
  double log10_weight = 0;  ///< Of the assignment.
  double seconds = 0;
};

/// Answers exactly, by eliminating one variable after another. Throws InputError if no assignment
/// is possible, or if the graph is so tightly knit that this would take over 2^31 table entries.
Inference infer(const FactorGraph& model, const InferOptions& options = {});

}  // namespace heatbath
