#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace heatbath {

/// A probability in units of 2^-32, of which 1 gets one too few.
inline std::uint32_t fraction_of(double probability) {
  return static_cast<std::uint32_t>(std::min(std::round(0x1p32 * probability), 0x1p32 - 1));
}

}  // namespace heatbath
