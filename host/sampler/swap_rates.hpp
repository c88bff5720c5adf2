#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace heatbath {

/// The share of offers that each pair of betas took, from the counts of so many SwapReplicas whose
/// first pairs were 0, 1, 0 and so on. Only the first `chains` replicas of a beta count.
inline std::vector<double> rates_of_swaps(const std::vector<std::uint32_t>& swaps, int betas,
                                          int chains, int launches) {
  std::vector<double> rates(betas - 1);
  for (int pair = 0; pair + 1 < betas; ++pair) {
    const int offers = std::max((launches + 1 - pair % 2) / 2, 1);
    const auto first = swaps.begin() + pair * std::ssize(swaps) / betas;
    rates[pair] = std::accumulate(first, first + chains, 0.0) / offers / chains;
  }
  return rates;
}

}  // namespace heatbath
