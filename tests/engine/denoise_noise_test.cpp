// With no options, the denoiser finds which noise it is facing.

#include <gtest/gtest.h>

#include <numeric>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

TEST(DenoiseNoise, WhiteNoiseIsNotTakenForAnother) {
  const auto noise = denoise(with_noise(scene(200, 150), 25), quick()).noise;
  ASSERT_EQ(noise.size(), 1);
  EXPECT_EQ(noise[0].name, "grey");
  EXPECT_TRUE(noise[0].by_brightness.empty());
  EXPECT_EQ(noise[0].correlation, 0);
  EXPECT_EQ(noise[0].impulse_rate, 0);
}

TEST(DenoiseNoise, IsFoundInAnObjectOnBlack) {
  const Picture clean =
      drawn(96, 96, [](int x, int y) { return std::hypot(x - 48, y - 48) < 30 ? 120 : 0; });
  Dice dice(1);
  const Picture noisy =
      spoiled(clean, [&](float value, int) { return value > 0 ? value + 20 * dice.normal() : 0; });
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 6);
}

TEST(DenoiseNoise, LeavesAPointThatALensHasSpread) {
  const Picture clean = drawn(64, 64, [](int x, int y) {
    return 20 + 220 * std::exp(-(std::pow(x - 30, 2) + std::pow(y - 30, 2)) / 0.6);
  });
  EXPECT_GT(denoise(with_noise(clean, 2), quick()).mean.at(30, 30), 220);
}

TEST(DenoiseNoise, KeepsTheBrightnessOfAFewPhotons) {
  Dice dice(1);
  Picture counts = drawn(64, 64, [&](int /*x*/, int /*y*/) {
    int photons = 0;
    for (int chance = 0; chance < 20; ++chance) photons += dice.below(20) == 0 ? 1 : 0;
    return photons;
  });
  counts.depth = Depth::uint16;
  const Denoised result = denoise(counts, quick());
  EXPECT_EQ(result.noise[0].impulse_rate, 0);
  EXPECT_NEAR(std::reduce(result.mean.values.begin(), result.mean.values.end()) / 64 / 64, 1, 0.1);
}

TEST(DenoiseNoise, DiffersByChannel) {
  constexpr std::array kSigmas = {25.0F, 8.0F, 16.0F};
  const Picture clean = colour_scene(130, 100);
  Dice dice(1);
  const Picture noisy =
      spoiled(clean, [&](float value, int c) { return value + kSigmas[c] * dice.normal(); });
  const Denoised result = denoise(noisy, quick());
  ASSERT_EQ(result.noise.size(), 3);
  EXPECT_EQ(result.noise[2].name, "blue");
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(result.noise[c].sigma, kSigmas[c], 0.1 * kSigmas[c]);
  EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 10);
}

TEST(DenoiseNoise, GrowsWithBrightness) {
  const auto sigma_at = [](double brightness) { return std::sqrt(2 * brightness + 4); };
  const Picture clean =
      drawn(200, 120, [](int x, int y) { return 12 + x / 50 * (x / 50) * 20 + y / 10; });
  Dice dice(1);
  const Picture noisy =
      spoiled(clean, [&](float value, int) { return value + sigma_at(value) * dice.normal(); });
  const auto levels = denoise(noisy, quick()).noise[0].by_brightness;
  ASSERT_GE(levels.size(), 4);
  for (const auto& [brightness, sigma] : levels) {
    EXPECT_NEAR(sigma, sigma_at(brightness), 0.25 * sigma) << brightness;
  }
}

TEST(DenoiseNoise, IsCorrelatedBetweenNeighbours) {
  for (const Picture& clean : {scene(160, 120), colour_scene(130, 100)}) {
    // Each value has the sum of 2 x 2 normals, so sigma is 12 and the correlation 1 / 2.
    const std::size_t row = std::size_t{1} * clean.width * clean.channels;
    Dice dice(1);
    std::vector<float> white(clean.values.size() + 2 * row);
    std::ranges::generate(white, [&] { return 6 * dice.normal(); });
    const float* next = white.data();
    const Picture noisy = spoiled(clean, [&](float value, int) {
      const float* own = next++;
      return value + own[0] + own[clean.channels] + own[row] + own[row + clean.channels];
    });
    const Denoised result = denoise(noisy, quick());
    EXPECT_NEAR(result.noise[0].correlation, 0.5, 0.2);
    EXPECT_NEAR(result.sigma.value_or(0), 12, 2.5);
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 5);
  }
}

TEST(DenoiseNoise, HasSaltAndPepper) {
  for (const Picture& clean : {scene(130, 100), colour_scene(100, 80)}) {
    Dice dice(1);
    const Picture grainy = with_noise(clean, 8, 2);
    const Picture noisy = spoiled(grainy, [&](float value, int) {
      return dice.uniform() < 0.2 ? 255.0 * dice.below(2) : value;
    });
    const Denoised result = denoise(noisy, quick());
    EXPECT_NEAR(result.noise[0].impulse_rate, 0.2, 0.015);
    EXPECT_NEAR(result.sigma.value_or(0), 8, 1);
    EXPECT_GT(psnr(result.mean, clean), psnr(grainy, clean) + 3);
  }
}

TEST(DenoiseNoise, ABlackLineIsNotPepper) {
  Dice dice(1);
  Picture noisy = spoiled(scene(130, 100), [&](float value, int) {
    return dice.uniform() < 0.1 ? 255.0 * dice.below(2) : value;
  });
  std::fill_n(noisy.values.begin() + noisy.index(0, 20), noisy.width, 0);
  EXPECT_LT(denoise(noisy, quick()).mean.at(100, 20), 5);
}

TEST(DenoiseNoise, HasHotPixelsFarBeyondTheRest) {
  const Picture clean = scene(130, 100);
  Picture noisy = with_noise(clean, 10);
  const double without = psnr(denoise(noisy, quick()).mean, clean);
  noisy.depth = Depth::uint16;
  for (std::size_t i = 7; i < noisy.values.size(); i += 997) {
    noisy.values[i] += static_cast<float>(150 + i);
  }
  const Denoised result = denoise(noisy, quick());
  EXPECT_NEAR(std::log(result.noise[0].impulse_rate / 1e-3), 0, 1);
  EXPECT_NEAR(psnr(result.mean, clean), without, 0.6);
}

}  // namespace
}  // namespace heatbath::test
