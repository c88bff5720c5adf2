#pragma once

#include <array>

#include "kernels/jobs/noise.hpp"

namespace heatbath {

using Colour = std::array<float, 3>;

/// A colour field's channels: luma, which is the mean of red, green and blue; red less blue; and
/// those two less green. The rows are orthogonal, and each has the squared length 1 / 3.
inline constexpr ChannelMix kToOpponents{{{1 / 3.0F, 1 / 3.0F, 1 / 3.0F},
                                          {0.40824829F, 0, -0.40824829F},
                                          {0.23570226F, -0.47140452F, 0.23570226F}}};
inline constexpr ChannelMix kFromOpponents{
    {{1, 1.22474487F, 0.70710678F}, {1, 0, -1.41421356F}, {1, -1.22474487F, 0.70710678F}}};

/// One channel of a mix.
inline float mixed(const Colour& row, const Colour& colour) {
  return row[0] * colour[0] + row[1] * colour[1] + row[2] * colour[2];
}

/// Its variance, if the channels are independent.
inline float mixed_variance(const Colour& row, const Colour& variances) {
  return mixed({row[0] * row[0], row[1] * row[1], row[2] * row[2]}, variances);
}

}  // namespace heatbath
