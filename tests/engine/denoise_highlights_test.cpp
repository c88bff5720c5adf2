// Deep, linear pictures, whose detail is far stronger than their noise.

#include <gtest/gtest.h>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

Picture with_shot_noise(const Picture& light) {
  Dice dice(1);
  return in_16_bits(light, [&](float value) { return value + std::sqrt(value) * dice.normal(); });
}

TEST(DenoiseHighlights, GlintsAreNeitherHotPixelsNorNoise) {
  // A wire crosses the dark, and catches the light at every tenth pixel.
  Picture clean = drawn(128, 128, [](int x, int y) {
    if (x == y) return x % 10 == 5 ? 4000 : 600;
    return x > y + 60 ? 3000 : 20;
  });
  clean.depth = Depth::uint16;
  const Picture noisy = with_shot_noise(clean);
  const Denoised result = denoise(noisy, quick());
  EXPECT_EQ(result.noise[0].impulse_rate, 0);
  EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 3);
}

TEST(DenoiseHighlights, DetailBeyondThePriorStaysAsItWasSeen) {
  Dice dice(2);
  const Picture clean = in_16_bits(
      drawn(64, 64, [&](int, int) { return 1000 + 5000 * dice.below(2); }), std::identity{});
  const Picture noisy = in_16_bits(clean, [&](float value) { return value + 50 * dice.normal(); });
  DenoiseOptions options = quick();
  options.sigma = 50;
  const Denoised result = denoise(noisy, options);
  EXPECT_LT(rms_difference(result.mean, clean), 1.02 * rms_difference(noisy, clean));
  EXPECT_NEAR(coverage(result, clean, [](std::size_t) { return true; }), 0.9, 0.03);
}

TEST(DenoiseHighlights, SharpEdgesMadeForDisplayDoNotKeepTheirNoise) {
  const Picture clean = drawn(96, 96, [](int x, int y) { return (x / 8 + y / 8) % 2 * 180 + 30; });
  const Picture noisy = with_noise(clean, 4);
  EXPECT_LT(rms_difference(denoise(noisy, quick()).mean, clean), 3.3);
}

TEST(DenoiseHighlights, PointsThatFillAPictureAreNotItsNoise) {
  for (const Picture& clean : {spread_points(2500, 0.5, 50, [] { return 300; }),
                               spread_points(2500, 0.7, 50, [] { return 3000; })}) {
    const Picture noisy = with_shot_noise(clean);
    EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) - 0.4);
  }
}

TEST(DenoiseHighlights, PointsAsNarrowAsHalfAPixelKeepTheirFlux) {
  constexpr double kBackground = 110;
  Picture clean = drawn(128, 128, [](int, int) { return kBackground; });
  Dice dice(1);
  for (int point = 0; point < 25; ++point) {
    const double x = 4 + 120 * dice.uniform();
    const double y = 4 + 120 * dice.uniform();
    for (int i = 0; i < clean.pixels(); ++i) {
      const int row = i / 128;
      const double square = std::pow(i % 128 - x, 2) + std::pow(row - y, 2);
      clean.values[i] += static_cast<float>(3000 * std::exp(-2 * square));
    }
  }
  const Denoised result = denoise(
      in_16_bits(clean, [&](float value) { return value + std::sqrt(value - 96) * dice.normal(); }),
      quick());
  const auto flux = [&](const Picture& picture) { return mean_of(picture) - kBackground; };
  EXPECT_NEAR(flux(result.mean) / flux(clean), 1, 0.03);
  EXPECT_EQ(result.noise[0].impulse_rate, 0);
  EXPECT_THAT(result.uncertainty.values, testing::Each(testing::Gt(0)));
  EXPECT_GT(coverage(result, clean, [&](std::size_t i) { return clean.values[i] > 1500; }), 0.6);
}

TEST(DenoiseHighlights, TheSkyBetweenBrightStarsIsDenoised) {
  const Picture clean = spread_points(2, 2, 300, [] { return 20'000; });
  const Picture noisy = with_shot_noise(clean);
  const Picture mean = denoise(noisy, quick()).mean;
  EXPECT_GT(psnr(mean, clean), psnr(noisy, clean) + 3);
  EXPECT_NEAR((mean_of(mean) - 300) / (mean_of(clean) - 300), 1, 0.01);
}

TEST(DenoiseHighlights, NoiseIsFaintBesideTheirTexture) {
  const Picture clean = in_16_bits(texture_between_plains(160, 128),
                                   [](float value) { return 4000 * std::pow(value / 255, 2.2); });
  Dice dice(1);
  const auto sigma_at = [](double brightness) { return std::sqrt(brightness + 9); };
  const Picture noisy =
      in_16_bits(clean, [&](float value) { return value + sigma_at(value) * dice.normal(); });
  const Denoised result = denoise(noisy, quick());
  const auto& levels = result.noise[0].by_brightness;
  ASSERT_GE(levels.size(), 6);
  for (const auto& [brightness, sigma] : levels) {
    EXPECT_NEAR(sigma / sigma_at(brightness), 1, 0.35) << brightness;
  }
  EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 1);
}

TEST(DenoiseHighlights, ASaturatedSurfaceKeepsItsDetail) {
  // Shading multiplies the channels, so it is strong in red and faint in blue.
  Picture clean{96, 96, 3, Depth::uint16, {}};
  const Picture relief = terrain(96, 96);
  for (int i = 0; i < clean.pixels(); ++i) {
    const float light = 3000 * std::pow(0.1F + static_cast<float>(i % 96) / 110, 2.0F) *
                        (1 + 0.06F * relief.values[i]);
    const bool is_grey = i >= 96 * 80;  // Or the channels would be taken for separate stains.
    for (const float share : {1.0F, 0.15F, 0.05F}) {
      clean.values.push_back(200 + (is_grey ? 1 : share) * light);
    }
  }
  std::fill_n(clean.values.begin(), 3 * 96 * 4, 200);
  Dice dice(1);
  const auto sigma_at = [](double value) { return std::sqrt(value - 200); };
  const Picture noisy =
      in_16_bits(clean, [&](float value) { return value + sigma_at(value) * dice.normal(); });
  const Denoised result = denoise(noisy, quick());
  EXPECT_EQ(result.mean.depth, Depth::uint16);
  EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 3);
  EXPECT_NEAR(mean_of(result.mean), mean_of(clean), 1);
  EXPECT_NEAR(coverage(result, clean, [](std::size_t) { return true; }), 0.9, 0.08);
  EXPECT_NEAR(result.sigma.value_or(0) / sigma_at(mean_of(clean)), 1, 0.15);
  for (const auto& [brightness, sigma] : result.noise[0].by_brightness) {
    if (brightness < 300) continue;
    EXPECT_NEAR(sigma / sigma_at(brightness), 1, 0.25) << brightness;
  }
  EXPECT_EQ(result.mean.at(50, 1), 200);
  EXPECT_EQ(result.uncertainty.at(50, 1), 0);
}

}  // namespace
}  // namespace heatbath::test
