#pragma once

// Samplers that take their random bits as arguments.

#include <array>

#include "kernels/lanes/math.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// One of 2^23 evenly spaced values, symmetric about 1/2 and never 0 or 1. Uses the top 23 bits.
HB_INLINE Float uniform(Bits bits) { return as_float(bits >> 9 | 0x3F800000) - (1.0F - 0x1p-24F); }

/// Two independent standard normals by Box and Muller's method. The tails end at 5.77.
HB_INLINE std::array<Float, 2> normal_pair(Bits radius_bits, Bits angle_bits) {
  const Float radius = sqrt(-2.0F * log(uniform(radius_bits)));
  const auto [cos, sin] = cos_sin(uniform(angle_bits) - 0.5F);
  // Two bits that uniform() leaves carry that quarter of the circle to any of the four.
  const Float signed_radius = as_float(as_bits(radius) | angle_bits << 31);
  const Mask swap = (angle_bits & 2) != 0;
  return {signed_radius * (swap ? sin : cos), signed_radius * (swap ? cos : sin)};
}

HB_INLINE std::array<Float, 4> normals(const RandomWords& words) {
  const auto [a, b] = normal_pair(words[0], words[1]);
  const auto [c, d] = normal_pair(words[2], words[3]);
  return {a, b, c, d};
}

/// One step of slice sampling from `current`, which leaves the standard normal cut to
/// [lowest, infinity) invariant (Damien and Walker, 2001).
HB_INLINE Float step_truncated_normal(Float current, Float lowest, Bits height_bits,
                                      Bits place_bits) {
  const Float right = sqrt(fma(current, current, -2.0F * log(uniform(height_bits))));
  const Float left = lowest > -right ? lowest : -right;
  return fma(right - left, uniform(place_bits), left);
}

/// True with the odds 2^log2_odds to 1, and never against odds of more than 2^25.
HB_INLINE Mask bernoulli(Float log2_odds, Bits bits) {
  const Float odds = exp2(max(min(log2_odds, 100), -100));
  const Float height = uniform(bits);
  return fma(height, odds, height) < odds;
}

/// The outcome of a draw among weights, given their running sums. Never one of weight zero.
template <std::size_t N>
HB_INLINE Bits categorical(const std::array<Float, N>& running_sums, Bits bits) {
  const Float target = uniform(bits) * running_sums[N - 1];
  Bits outcome{};
  HB_UNROLL
  for (std::size_t i = 0; i + 1 < N; ++i) outcome = count_if(running_sums[i] < target, outcome);
  return outcome;
}

}  // namespace heatbath::HB_LANES
