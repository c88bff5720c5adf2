#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>

#include "heatbath/heatbath.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath::test {

/// Other tests hold every back end to the same bytes, so the statistics need only one.
inline std::unique_ptr<Backend> fastest_backend() {
  return make_cpu_backend(cpu_instruction_sets().front(), 1);
}

inline DenoiseOptions seeded(std::uint64_t seed = 1) {
  DenoiseOptions options;
  options.run.seed = seed;
  options.run.threads = 1;
  return options;
}

/// Random numbers for making inputs, which are the same with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}
  float uniform() { return scalar::uniform(next()[0]); }
  float normal() { return scalar::normals(next())[0]; }
  int below(int count) { return static_cast<int>(uniform() * static_cast<float>(count)); }

 private:
  scalar::RandomWords next() { return scalar::philox({count_++, ~0U, ~0U, ~0U}, seed_); }

  std::uint64_t seed_;
  std::uint32_t count_ = 0;
};

template <class Value>
Picture drawn(int width, int height, const Value& value) {
  Picture picture{width, height, 1, Depth::uint8, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) picture.values.push_back(static_cast<float>(value(x, y)));
  }
  return picture;
}

/// Shading, a bright disc and a patch of stripes.
inline Picture scene(int width, int height) {
  return drawn(width, height, [](int x, int y) {
    if (std::hypot(x - 45, y - 40) < 22) return 200.0;
    if (x > 80 && y > 50) return std::round(120 + 45 * std::sin(0.5 * x + 0.3 * y));
    return std::round(90 + 30 * std::sin(x / 25.0) * std::cos(y / 35.0));
  });
}

/// With Gaussian noise, rounded and clipped to 8 bits.
inline Picture with_noise(Picture picture, float sigma, std::uint64_t seed = 1) {
  Dice dice(seed);
  for (float& value : picture.values) {
    value = std::clamp(std::round(value + sigma * dice.normal()), 0.0F, 255.0F);
  }
  return picture;
}

inline void expect_within_errors(const Estimate& estimate, double exact, double largest_error) {
  EXPECT_NEAR(estimate.mean, exact, 4 * estimate.error);
  EXPECT_LT(estimate.error, largest_error);
}

inline auto refuses(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(cause));
}

}  // namespace heatbath::test
