#pragma once

#include <optional>
#include <vector>

namespace heatbath {

/// The Cholesky factor, row by row in full, of the covariance within the chains of draws that are
/// [chain][draw][variable]. Far draws weigh less, so that a heavy tail does not swamp it. Empty if
/// the draws do not fill every direction.
std::optional<std::vector<double>> covariance_factor(std::vector<double> draws, int chains,
                                                     int variables);

}  // namespace heatbath
