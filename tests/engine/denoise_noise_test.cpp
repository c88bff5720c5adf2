// With no options, the denoiser finds how much white noise there is, and where.

#include <gtest/gtest.h>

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

TEST(DenoiseNoise, IsFoundBesideACleanLabelWithShading) {
  const Picture grainy = with_noise(scene(160, 120), 15);
  const Picture noisy = drawn(160, 120, [&](int x, int y) {
    return x < 60 && y > 90 ? std::round(200 + x / 2.0 + y / 6.0) : grainy.at(x, y);
  });
  const Picture mean = denoise(noisy, quick()).mean;
  const auto top = [](const Picture& picture) {
    return drawn(160, 88, [&](int x, int y) { return picture.at(x, y); });
  };
  const Picture clean = top(scene(160, 120));
  EXPECT_GT(psnr(top(mean), clean), psnr(top(noisy), clean) + 9);
}

TEST(DenoiseNoise, IsFoundWhereMostOfItWasCutOffAtBlack) {
  const Picture latent = drawn(128, 128, [](int x, int y) {
    return 60 * std::exp(-std::pow(std::sin(0.05 * x + std::sin(0.04 * y)), 2) * 200) - 10;
  });
  const Picture clean = spoiled(latent, [](float value, int) { return value; });
  const Picture noisy = with_noise(latent, 5);
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 1.5);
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

TEST(DenoiseNoise, IsRemovedFromTheOnlyPartThatHasIt) {
  const Picture clean = scene(160, 96);
  const Picture grainy = with_noise(clean, 20);
  const Picture noisy =
      drawn(160, 96, [&](int x, int y) { return (x + y / 4 < 90 ? grainy : clean).at(x, y); });
  DenoiseOptions options = quick();
  options.mask.resize(clean.values.size());
  options.mask[clean.index(20, 50)] = options.mask[clean.index(140, 50)] = 1;
  const Denoised result = denoise(noisy, options);
  ASSERT_EQ(result.noise.size(), 1);
  EXPECT_NEAR(result.noise[0].sigma, 20, 2.5);
  EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 10);
  const auto right = [](const Picture& picture) {
    return drawn(56, 96, [&](int x, int y) { return picture.at(104 + x, y); });
  };
  EXPECT_LT(rms_difference(right(result.mean), right(clean)), 0.7);
}

TEST(DenoiseNoise, ARawMosaicIsNotItsNoise) {
  const Picture colours = colour_scene(101, 83);
  const Picture clean = drawn(101, 83, [&](int x, int y) {
    const int channel = x % 2 + y % 2;
    return colours.at(x, y, channel) * (channel == 1 ? 1 : 0.5F);
  });
  Picture noisy = with_noise(clean, 5);
  const double before = psnr(noisy, clean);
  DenoiseOptions options = quick();
  options.mask.resize(noisy.pixels());
  options.mask[noisy.index(7, 4)] = 1;
  noisy.values[noisy.index(7, 4)] = 255;
  const Denoised result = denoise(noisy, options);
  EXPECT_NEAR(result.sigma.value_or(0), 5, 1);
  EXPECT_GT(psnr(result.mean, clean), before + 3);
  EXPECT_NEAR(result.mean.at(7, 4), clean.at(7, 4), 10);
}

TEST(DenoiseNoise, ThinSlantingLinesAreNotItsNoise) {
  for (const int ink : {0, 25}) {
    const Picture clean = drawn(128, 128, [&](int x, int y) {
      return (x + y) % 40 == 0 || (3 * x - 2 * y + 300) % 150 < 3 ? ink : 230;
    });
    const Picture noisy = with_noise(clean, 5);
    const Denoised result = denoise(noisy, quick());
    EXPECT_NEAR(result.sigma.value_or(0), 5, 1.5);
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 2);
  }
}

TEST(DenoiseNoise, WavesAreNotItsNoise) {
  const auto weave = [](int x, int y) { return 30 * std::sin(2.3 * x) * std::sin(2.1 * y); };
  const auto fringes = [](int x, int y) { return 40 * std::cos(2.2 * x + (1.6 + y / 400.0) * y); };
  const auto zones = [](int x, int y) { return 90 * std::cos((x * x + y * y) / 90.0); };
  for (const auto wave : {+weave, +fringes, +zones}) {
    const Picture grey = drawn(112, 112, [&](int x, int y) { return 110 + x / 4.0 + wave(x, y); });
    Picture colour{112, 112, 3, Depth::uint8, {}};
    for (const float value : grey.values) {
      colour.values.insert(colour.values.end(), {value, 0.85F * value, 0.6F * value});
    }
    for (const Picture& clean : {grey, colour}) {
      const Picture noisy = with_noise(clean, 4);
      const Denoised result = denoise(noisy, quick());
      EXPECT_NEAR(result.sigma.value_or(0), 4, 1.2);
      EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean));
    }
  }
}

TEST(DenoiseNoise, AFaintLatticeUnderItIsKept) {
  const Picture clean = drawn(112, 112, [](int x, int y) {
    return 120 + 12 * (std::cos(1.9 * x + 0.6 * y) + std::cos(0.7 * x - 1.8 * y));
  });
  DenoiseOptions options = quick();
  options.sigma = 20;
  // The lattice alone has a root mean square of 12.
  EXPECT_LT(rms_difference(denoise(with_noise(clean, 20), options).mean, clean), 8);
}

TEST(DenoiseNoise, InOnePartMayDifferByChannel) {
  const Picture clean = colour_scene(160, 96);
  Dice dice(1);
  int values = 0;
  const Picture noisy = spoiled(clean, [&](float value, int channel) {
    return value + (values++ / 3 % 160 < 90 ? 7.0 * (1 + channel) : 0) * dice.normal();
  });
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 8);
}

}  // namespace
}  // namespace heatbath::test
