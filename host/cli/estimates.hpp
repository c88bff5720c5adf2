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

/// With the digits down to the second of `error`.
inline std::string to_within(double value, double error) {
  if (!std::isfinite(error) || error <= 0) return fmt::format("{:.6g}", value);
  const auto place = [](double size) { return static_cast<int>(std::floor(std::log10(size))); };
  if (error >= 1e-9 && error < 1e6)
    return fmt::format("{:.{}f}", value, std::max(1 - place(error), 0));
  return fmt::format("{:.{}e}", value,
                     std::min(1 + place(std::max(std::abs(value), error)) - place(error), 16));
}

inline std::string fixed(double value, int decimals) {
  return std::isnan(value) ? "unknown" : fmt::format("{:.{}f}", value, decimals);
}

inline std::string text_of(const Estimate& estimate) {
  std::string mean = to_within(estimate.mean, estimate.error);
  if (!std::isfinite(estimate.error) || estimate.error == 0) return mean;
  return fmt::format("{} ± {}", mean, to_within(estimate.error, estimate.error));
}

/// For the foot of a page.
inline std::string text_of(const RunReport& run) {
  return fmt::format("Seed {}, on {}, in {:.2f} s{}.", run.seed, run.hardware, run.seconds,
                     remark_on(run.ending));
}

}  // namespace heatbath::cli
