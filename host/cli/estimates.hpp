#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "cli/report.hpp"
#include "heatbath/estimate.hpp"

namespace heatbath::cli {

/// What is unknown becomes null.
inline Json json_of(const Estimate& estimate) {
  return {{"mean", estimate.mean},
          {"error", estimate.error},
          {"ess", estimate.ess},
          {"rhat", estimate.rhat}};
}

/// To two digits of its error.
inline std::string text_of(const Estimate& estimate) {
  if (!std::isfinite(estimate.error) || estimate.error == 0)
    return fmt::format("{:.6g}", estimate.mean);
  const int decimals =
      std::clamp(1 - static_cast<int>(std::floor(std::log10(estimate.error))), 0, 12);
  return fmt::format("{:.{}f} +- {:.{}f}", estimate.mean, decimals, estimate.error, decimals);
}

}  // namespace heatbath::cli
