#pragma once

#include <span>

#include "host/stats/sorted_draws.hpp"

namespace heatbath {

/// Writes at each draw's place the normal quantile of (r - 3/8) / (N + 1/4), where r is its rank
/// from 1 to N. Equal draws share the mean of their ranks.
void write_normal_scores(const SortedDraws& sorted, std::span<double> scores);

/// The same for the draws' distances from their median. Returns whether they differ at all.
bool write_folded_normal_scores(const SortedDraws& sorted, std::span<double> scores);

}  // namespace heatbath
