#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace heatbath {

/// The value whose rank is nearest to that share of the way up, in linear time. It reorders the
/// values, of which there must be some.
template <class T>
double select_quantile(std::vector<T>& values, double share) {
  const auto rank = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, rank);
  return *rank;
}

/// The upper of the middle two, if there are two.
template <class T>
double select_median(std::vector<T>& values) {
  return select_quantile(values, 0.5);
}

}  // namespace heatbath
