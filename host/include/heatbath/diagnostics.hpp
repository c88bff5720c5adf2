#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "heatbath/estimate.hpp"

namespace heatbath {

inline constexpr std::array<double, 5> kQuantileLevels{0.05, 0.25, 0.5, 0.75, 0.95};

/// What the draws of one variable show. What they are too few to tell is NaN.
struct Diagnostics {
  /// The mean and its Monte Carlo error, the bulk effective sample size, and rank-normalised split
  /// R-hat.
  Estimate estimate;
  double sd;
  std::array<double, kQuantileLevels.size()> quantiles;
  double tail_ess;

  /// R-hat between superchains, which suits many short chains.
  double nested_rhat;

  /// Whether a tail looks too heavy for the variance to exist.
  bool has_heavy_tail;
};

/// `draws` holds one chain after another. If `superchains` is not 0, chain c shares its start with
/// the others of superchain c % superchains. Throws InputError if the sizes do not fit.
Diagnostics diagnose(std::span<const double> draws, std::int64_t chains, int superchains = 0);

}  // namespace heatbath
