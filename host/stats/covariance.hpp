#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace heatbath {

/// The upper of the middle two, if there are two. It reorders the values.
inline double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// The Cholesky factor, row by row in full, of the covariance within the chains of draws that are
/// [chain][draw][variable]. Far draws weigh less, so that a heavy tail does not swamp it. Empty if
/// the draws do not fill every direction.
std::optional<std::vector<double>> covariance_factor(std::vector<double> draws, int chains,
                                                     int variables);

}  // namespace heatbath
