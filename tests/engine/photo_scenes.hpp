#pragma once

// Inputs and measures for the tests of denoising photographs.

#include <cmath>
#include <functional>
#include <numeric>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {

/// A third of the default's sweeps.
inline DenoiseOptions quick(std::uint64_t seed = 1) {
  DenoiseOptions options = seeded(seed);
  options.effort = {.chains = 1, .warmup = 4, .sweeps = 28};
  return options;
}

inline double rms_difference(const Picture& a, const Picture& b) {
  const auto square = [](double one, double other) { return (one - other) * (one - other); };
  const double sum = std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0,
                                        std::plus{}, square);
  return std::sqrt(sum / static_cast<double>(a.values.size()));
}

inline double mean_of(const Picture& picture) {
  return std::reduce(picture.values.begin(), picture.values.end(), 0.0) /
         static_cast<double>(picture.values.size());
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

/// A count of photons, as the arrivals of a Poisson process. The mean must be under 700.
inline float photons(Dice& dice, double mean) {
  int count = 0;
  double left = std::exp(mean) * dice.uniform();
  while (left > 1) {
    ++count;
    left *= dice.uniform();
  }
  return static_cast<float>(count);
}

/// Each value becomes `noisy(value)`, rounded to 16 bits.
template <class Noisy>
Picture in_16_bits(Picture picture, const Noisy& noisy) {
  picture.depth = Depth::uint16;
  for (float& value : picture.values) value = static_cast<float>(std::round(noisy(value)));
  return picture;
}

/// A sum of waves with nearly as much contrast in every octave, as a photograph has. Its root mean
/// square is about 1.
inline Picture terrain(int width, int height, std::uint64_t seed = 1) {
  Dice dice(seed);
  Picture land = drawn(width, height, [](int, int) { return 0; });
  for (int wave = 0; wave < 120; ++wave) {
    const double frequency = 0.04 * std::pow(70, wave / 120.0);
    const double angle = 6.28 * dice.uniform();
    const double across = frequency * std::cos(angle);
    const double down = frequency * std::sin(angle);
    const double phase = 6.28 * dice.uniform();
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        land.values[land.index(x, y)] += static_cast<float>(
            0.08 / std::pow(frequency, 0.33) * std::sin(across * x + down * y + phase));
      }
    }
  }
  return land;
}

/// Sharp, strong texture, but for a plain strip at each side: one dark and one bright.
inline Picture texture_between_plains(int width, int height) {
  Dice dice(7);
  return drawn(width, height, [&](int x, int y) {
    if (x < width / 4) return 30 + std::floor(y / 8.0);
    if (x >= width - width / 4) return 220 - std::floor(y / 8.0);
    const double level = 70 + 100.0 * y / height;
    return std::round(level + 40 * std::sin(0.9 * x + 0.5 * y) + 20 * dice.uniform());
  });
}

/// Points at random that a lens has spread, with heights from `height()`, on 128 x 128 pixels.
template <class Height>
Picture spread_points(int count, double width, double ground, const Height& height) {
  Picture field = drawn(128, 128, [&](int, int) { return ground; });
  field.depth = Depth::float32;
  Dice dice(3);
  for (int point = 0; point < count; ++point) {
    const double x = 128 * dice.uniform();
    const double y = 128 * dice.uniform();
    const double peak = height();
    for (int i = 0; i < 13 * 13; ++i) {
      const int u = static_cast<int>(x) + i % 13 - 6;
      const int v = static_cast<int>(y) + i / 13 - 6;
      const double square = (u - x) * (u - x) + (v - y) * (v - y);
      field.values[field.index(u & 127, v & 127)] +=
          static_cast<float>(peak * std::exp(-square / (2 * width * width)));
    }
  }
  return field;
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
