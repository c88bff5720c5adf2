#pragma once

#include "host/stats/chains.hpp"

namespace heatbath {

/// Gelman and Rubin's R-hat between the pieces. It is 1 if all values are the same.
double rhat(const Chains& chains);

/// The nested R-hat of Margossian and others (2024). It is 1 if all values are the same, and NaN
/// without two superchains of two chains each.
double nested_rhat(const Chains& chains, int superchains);

}  // namespace heatbath
