#pragma once

#include <vector>

#include "host/infer/passes.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// What a sweep of a problem consists of, whatever the back end.
struct SweepDesign {
  static constexpr int kMostStates = 1 << 16;

  /// Throws InputError if a variable has more states than that.
  SweepDesign(const ProblemGraph& graph, const InferOptions& options);

  /// Whether chains might fail to reach the states that matter.
  [[nodiscard]] bool may_hide_modes() const { return !is_exact && !ties.are_loose; }

  /// The replicas that share a word, and `chains` rounded up to fill the words of whole groups.
  [[nodiscard]] int depth(int chains) const;
  [[nodiscard]] int whole_groups(int chains) const;

  /// Of so many sweeps of so many replicas.
  [[nodiscard]] Cost cost(double replicas, double sweeps) const;

  const GraphProblem& problem;
  Ties ties;
  std::vector<Pass> passes;  ///< Sweeps take them in turn, so that every cut moves about.
  bool is_quadratic;         ///< Single sites of two states, with no table on three or with a 0.
  bool is_exact = false;     ///< The blocks are independent, and so are the sweeps.
  int free_variables = 0;
  int largest_block = 1;

 private:
  void measure();

  double seconds_ = 0;         ///< For one replica's sweep on a core.
  double serial_entries_ = 0;  ///< That one thread of a GPU must work in a sweep.
  double bytes_ = 0;           ///< For one replica.
};

}  // namespace heatbath
