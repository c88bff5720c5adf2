#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/fit/family.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

struct ChainFit {
  /// Noise alone gives about 1.
  static constexpr double kMostMismatch = 4;

  std::vector<double> weights;
  std::optional<double> mismatch;  ///< As in Fitted. None if the run ended before the test did.
  int rungs = 1;
  Plan plan;
  bool has_moved = false;  ///< From the start.

  [[nodiscard]] bool matches() const { return mismatch && *mismatch <= kMostMismatch; }
};

enum class ChainTask {
  test,    ///< Only the start, with fresh chains.
  repair,  ///< The same, and `fit` if it fails.
  fit,     ///< Climb from the start and test the result. If that fails, again with tempering.
};

/// The weights that match best. Only `fit` does work that would take minutes, so the others may
/// give nothing. It opens the run's back end, and has the second half of the progress.
std::optional<ChainFit> fit_by_chains(const Problem& problem, const RowsView& rows,
                                      std::span<const double> start, ChainTask task,
                                      const Effort& effort, Run& run);

}  // namespace heatbath
