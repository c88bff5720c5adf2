#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace heatbath {

/// Draws in increasing order, and where each came from.
struct SortedDraws {
  std::vector<double> values;
  std::vector<std::uint32_t> places;
};

/// For at least one finite draw, and fewer than 2^32.
SortedDraws sort_draws(std::span<const double> draws);

/// Interpolates linearly, from the least value at level 0 to the greatest at 1.
double quantile(std::span<const double> sorted, double level);

}  // namespace heatbath
