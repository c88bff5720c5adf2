#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "host/stats/chains.hpp"

namespace heatbath {

/// The mean of the pieces' autocovariances, each divided by its length, about `centre` or else
/// about its own mean. Gives at least the first `lags`, or all that there are, in time N log(lags).
std::vector<double> autocovariances(const Chains& chains, std::int64_t lags,
                                    std::optional<double> centre);

}  // namespace heatbath
