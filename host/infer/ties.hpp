#pragma once

#include <vector>

#include "host/infer/problem.hpp"

namespace heatbath {

/// How tightly a problem's tables tie their variables, which decides blocks and temperatures.
/// While sampling, an entry of 0 is only a penalty, and states that pay one are left out of the
/// results. Those that remain have exactly the model's distribution.
struct Ties {
  /// A table of this strength all but freezes a single site.
  static constexpr double kTight = 6;

  explicit Ties(const GraphProblem& problem);

  bool has_zeros = false;
  double widest_range = 0;  ///< Of the finite log weights in one table.
  double penalty = 0;       ///< The one to start with; 0 without zeros.

  /// For each table, the range of its log weights less each variable's own effect. For two spins it
  /// is 2 |J|.
  std::vector<double> strengths;

  /// For each variable, half of its tables' strengths, once for each other variable in them.
  std::vector<double> pulls;

  /// Up to this beta the pull on every variable is below 1, so that single sites mix quickly
  /// (Dobrushin's condition).
  double easy_beta;

  /// Whether they are sure to at beta 1. That may be so past `easy_beta`, since the pull on a few
  /// variables does no harm while their neighbours' is weak.
  bool are_loose;

  /// Where a spin glass with ties like these would freeze, and where its weaker ones are settled.
  double freezing_beta;
  double frozen_beta;
};

}  // namespace heatbath
