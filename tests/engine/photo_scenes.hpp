#pragma once

// Inputs and measures for the tests of denoising photographs.

#include <cmath>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {

/// A third of the default's sweeps.
inline DenoiseOptions quick(std::uint64_t seed = 1) {
  DenoiseOptions options = seeded(seed);
  options.effort = {.chains = 1, .warmup = 4, .sweeps = 28};
  return options;
}

inline double rms_difference(const Picture& a, const Picture& b) {
  return 255 / std::pow(10, psnr(a, b) / 20);
}

/// scene(), with a colour that changes at its edges.
inline Picture colour_scene(int width, int height) {
  Picture colour{width, height, 3, Depth::uint8, {}};
  for (const float value : scene(width, height).values) {
    const float tint = value == 200 ? -30 : 15;
    colour.values.insert(colour.values.end(), {value + tint, value, std::round(0.8F * value)});
  }
  return colour;
}

/// Each value becomes `noisy(value, channel)`, rounded and clipped to 8 bits.
template <class Noisy>
Picture spoiled(Picture picture, const Noisy& noisy) {
  for (std::size_t i = 0; i < picture.values.size(); ++i) {
    const double value = noisy(picture.values[i], static_cast<int>(i % picture.channels));
    picture.values[i] = static_cast<float>(std::clamp(std::round(value), 0.0, 255.0));
  }
  return picture;
}

/// The share of the values, among those that `counts(index)`, that lie in their 90% bands.
template <class Counts>
double coverage(const Denoised& result, const Picture& clean, const Counts& counts) {
  double inside = 0;
  double all = 0;
  for (std::size_t i = 0; i < clean.values.size(); ++i) {
    if (!counts(i)) continue;
    ++all;
    const float error = std::abs(result.mean.values[i] - clean.values[i]);
    inside += error <= 1.645F * result.uncertainty.values[i] ? 1 : 0;
  }
  return inside / all;
}

}  // namespace heatbath::test
