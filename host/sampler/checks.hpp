#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string_view>

#include "heatbath/error.hpp"

namespace heatbath {

/// The limit on betas, fields and couplings, whose products must fit single precision.
inline constexpr double kLargestStrength = 1e6;

inline void require_between(std::string_view name, double value, double lowest, double highest) {
  if (std::isnan(value) || value < lowest || value > highest) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, lowest, highest, value));
  }
}

/// Returns `value`, or throws an InputError that names it.
inline int in_range(std::string_view name, int value, int lowest, int highest) {
  require_between(name, value, lowest, highest);
  return value;
}

inline void require_positive(std::string_view name, double value) {
  if (!std::isfinite(value) || value <= 0) {
    throw InputError(fmt::format("{} must be a positive number, not {}", name, value));
  }
}

}  // namespace heatbath
