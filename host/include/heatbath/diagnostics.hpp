#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "heatbath/estimate.hpp"

namespace heatbath {

inline constexpr std::array<double, 5> kQuantileLevels{0.05, 0.25, 0.5, 0.75, 0.95};

/// What the draws of one variable show, as Vehtari and others (2021) define it and ArviZ computes
/// it. What they are too few to tell is NaN, and so is everything if a draw is not finite.
///
/// Chains of 4 draws or more are split in halves, so one chain has an R-hat too. Shorter ones have
/// none. Below 10 draws a chain, where ArviZ counts N draws as N log10 N whatever they are, the
/// error and the effective sample sizes come from the spread of the superchains' means, or of the
/// chains' without superchains.
///
/// Draws that are all the same have no error, an R-hat of 1 and their number as effective size.
/// Chains that are each constant but differ have an infinite R-hat.
struct Diagnostics {
  /// The mean and its Monte Carlo error, the bulk effective sample size, and rank-normalised split
  /// R-hat: the larger of that of the draws and that of their distances from the median.
  Estimate estimate;
  double sd;                                             ///< With N - 1 as the divisor.
  std::array<double, kQuantileLevels.size()> quantiles;  ///< Interpolated linearly.
  double tail_ess;  ///< The smaller effective sample size of the 5% and 95% quantiles.

  /// R-hat between superchains, which suits many short chains (Margossian and others, 2024). It is
  /// rank-normalised and folded too, and NaN without two superchains of two chains each.
  double nested_rhat;

  /// Whether a tail looks too heavy for the variance to exist. It takes a few thousand effective
  /// draws to be dependable, and is false below 100.
  bool has_heavy_tail;
};

/// `draws` holds one chain after another. If `superchains` is not 0, chain c shares its start with
/// the others of superchain c % superchains. Throws InputError if the sizes do not fit.
Diagnostics diagnose(std::span<const double> draws, std::int64_t chains, int superchains = 0);

}  // namespace heatbath
