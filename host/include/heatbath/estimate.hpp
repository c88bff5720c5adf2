#pragma once

namespace heatbath {

/// A Monte Carlo estimate. What a run was too short to tell is NaN.
struct Estimate {
  double mean;
  double error;  ///< The standard error of `mean`.
  double ess;    ///< The effective sample size: how many independent draws the run is worth.
  double rhat;   ///< Split R-hat, which is near 1 if the halves of all chains agree.
};

}  // namespace heatbath
