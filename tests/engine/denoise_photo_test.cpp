#include <gtest/gtest.h>

#include <cmath>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

using testing::Each;
using testing::FloatNear;

TEST(DenoisePhoto, FindsTheNoiseLevelAndRemovesMostOfIt) {
  const Picture clean = scene(150, 110);
  for (const float sigma : {5.0F, 15.0F, 25.0F, 50.0F}) {
    const Picture noisy = with_noise(clean, sigma);
    const Denoised result = denoise(noisy, quick());
    EXPECT_EQ(result.model, DenoiseModel::photo);
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.sigma.value_or(0), sigma, std::max(0.05 * sigma, 0.5));
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 7) << sigma;
  }
}

TEST(DenoisePhoto, IsAsGoodAtTheEdgeAsInside) {
  const Picture clean = drawn(200, 2, [](int, int) { return 100; });
  EXPECT_LT(rms_difference(denoise(with_noise(clean, 25), quick()).mean, clean), 10);
}

TEST(DenoisePhoto, SeesThroughClipping) {
  for (const double level : {8, 247}) {
    const Picture clean = drawn(100, 100, [&](int x, int) { return x < 50 ? level : 128; });
    const Picture noisy = with_noise(clean, 40);
    const Denoised result = denoise(noisy, quick());
    EXPECT_GT(std::abs(mean_of(noisy) - mean_of(clean)), 5);
    EXPECT_NEAR(mean_of(result.mean), mean_of(clean), 2);
    EXPECT_NEAR(result.sigma.value_or(0), 40, 2);
  }
}

TEST(DenoisePhoto, ReportsItsMonteCarloError) {
  const Picture noisy = with_noise(scene(150, 110), 25);
  for (const int chains : {1, 4}) {
    DenoiseOptions options = quick();
    options.effort.chains = chains;
    const Denoised first = denoise(noisy, options);
    options.run.seed = 2;
    const double seen = rms_difference(denoise(noisy, options).mean, first.mean) / std::sqrt(2);
    EXPECT_NEAR(first.monte_carlo_error.value_or(0), seen, 0.2 * seen) << chains;
  }
}

TEST(DenoisePhoto, TreatsEveryDepthAlike) {
  const Picture clean = scene(100, 80);
  const Picture noisy = with_noise(clean, 20);
  const double eight_bits = psnr(denoise(noisy, quick()).mean, clean);
  for (const auto& [depth, factor, offset] : {std::tuple(Depth::uint16, 257.0F, 0.0F),
                                              {Depth::uint16, 16.0F, 0.0F},
                                              {Depth::float32, 1e-6F, 0.0F},
                                              {Depth::float32, 1e30F, -1e32F}}) {
    Picture stored = noisy;
    stored.depth = depth;
    for (float& value : stored.values) value = value * factor + offset;
    Denoised result = denoise(stored, quick());
    for (float& value : result.mean.values) value = (value - offset) / factor;
    EXPECT_NEAR(psnr(result.mean, clean), eight_bits, 0.4) << factor;
    EXPECT_NEAR(result.sigma.value_or(0) / factor, 20, 1) << factor;
  }
}

TEST(DenoisePhoto, KeepsUnusedChannelsApartAndGreyGrey) {
  const Picture grey = with_noise(scene(60, 50), 20);
  Picture tinted{grey.width, grey.height, 3, Depth::uint8, {}};
  Picture tripled = tinted;
  for (const float value : grey.values) {
    tinted.values.insert(tinted.values.end(), {value, 30, 220});
    tripled.values.insert(tripled.values.end(), 3, value);
  }
  const Picture alone = denoise(grey, quick()).mean;
  const Picture from_tinted = denoise(tinted, quick()).mean;
  const Picture from_tripled = denoise(tripled, quick()).mean;
  for (std::size_t i = 0; i < alone.values.size(); ++i) {
    ASSERT_THAT(std::span(from_tripled.values).subspan(3 * i, 3), Each(alone.values[i]));
    ASSERT_EQ(from_tinted.values[3 * i], alone.values[i]);
    ASSERT_NEAR(from_tinted.values[3 * i + 1], 30, 0.5);
    ASSERT_NEAR(from_tinted.values[3 * i + 2], 220, 0.5);
  }
}

TEST(DenoisePhoto, SamplesMergedChannelsApart) {
  const Picture first = with_noise(scene(64, 50), 20);
  const Picture second = with_noise(texture_between_plains(64, 50), 10, 2);
  const Picture faint = spoiled(second, [](float value, int) { return value / 6; });
  // Magenta and green, and then three stains of which one is faint.
  for (const auto& channels : {std::array{first, second, first}, {first, second, faint}}) {
    Picture merged{first.width, first.height, 3, Depth::uint8, {}};
    for (int i = 0; i < 3 * merged.pixels(); ++i)
      merged.values.push_back(channels[i % 3].values[i / 3]);
    const Picture mean = denoise(merged, quick()).mean;
    for (int c = 0; c < 3; ++c) {
      const Picture own =
          drawn(mean.width, mean.height, [&](int x, int y) { return mean.at(x, y, c); });
      // Two runs differ by the root of 2 times the error of one.
      const Denoised alone = denoise(channels[c], quick());
      EXPECT_LT(rms_difference(own, alone.mean), 2 * alone.monte_carlo_error.value_or(0)) << c;
    }
  }
}

TEST(DenoisePhoto, DoesBetterOnColourThanOnItsChannels) {
  const Picture clean = colour_scene(110, 90);
  const Picture noisy = with_noise(clean, 25);
  const auto green = [](const Picture& colour) {
    return drawn(colour.width, colour.height, [&](int x, int y) { return colour.at(x, y, 1); });
  };
  EXPECT_GT(psnr(green(denoise(noisy, quick()).mean), green(clean)),
            psnr(denoise(green(noisy), quick()).mean, green(clean)) + 1);
}

TEST(DenoisePhoto, GainsFromEachQuality) {
  const Picture clean = scene(100, 64);
  double last = 0;
  for (const Quality quality : {Quality::fast, Quality::good, Quality::best}) {
    DenoiseOptions options = seeded();
    options.quality = quality;
    const Denoised result = denoise(with_noise(clean, 25), options);
    EXPECT_TRUE(result.converged);
    const double score = psnr(result.mean, clean);
    EXPECT_GT(score, std::exchange(last, score));
  }
}

TEST(DenoisePhoto, LeavesCleanPicturesAlone) {
  const Picture clean = scene(120, 90);
  EXPECT_GT(psnr(denoise(clean, quick()).mean, clean), 55);
  DenoiseOptions options = quick();
  options.model = DenoiseModel::photo;
  for (const float level : {0.0F, 77.0F, 255.0F}) {
    const Picture flat = drawn(30, 20, [&](int, int) { return level; });
    EXPECT_THAT(denoise(flat, options).mean.values, Each(FloatNear(level, 0.499F)));
  }
}

TEST(DenoisePhoto, DoesNotTakeEvenTextureInLumaForACamerasNoise) {
  // As even as blurred noise and with its spectrum, but a camera's would be in chroma too.
  const Picture white = with_noise(drawn(97, 97, [](int, int) { return 120; }), 24);
  Picture stone{96, 96, 3, Depth::uint8, {}};
  for (int i = 0; i < stone.pixels(); ++i) {
    const int x = i % 96;
    const int y = i / 96;
    const float value = std::round(
        (white.at(x, y) + white.at(x + 1, y) + white.at(x, y + 1) + white.at(x + 1, y + 1)) / 4);
    stone.values.insert(stone.values.end(), {value + 20, value, std::round(0.9F * value)});
  }
  EXPECT_GT(psnr(denoise(stone, quick()).mean, stone), 45);
}

TEST(DenoisePhoto, LeavesCleanIconsAlone) {
  Picture rings{8, 8, 3, Depth::uint8, {}};
  for (int i = 0; i < 3 * 64; ++i) {
    const int pixel = i / 3;
    const double hue =
        1.3 * std::hypot(pixel % 8 - 3.5, std::floor(pixel / 8.0) - 3.5) + 2.1 * (i % 3);
    rings.values.push_back(
        static_cast<float>(std::clamp(std::round(128 + 220 * std::cos(hue)), 0.0, 255.0)));
  }
  const Picture ramp_beside_lines = drawn(32, 32, [](int x, int y) {
    if (x >= 24) return y % 2 * 255.0;
    return x >= 16 ? 200 : std::round(255 * std::pow(y / 31.0, x < 8 ? 1 : 0.35));
  });
  const Picture dots = drawn(
      32, 32, [](int x, int y) { return x % 9 == 4 && y % 9 == 4 ? 250 : 10 + 2 * x + 3 * y; });
  for (const Picture& icon : {rings, ramp_beside_lines, dots}) {
    const Denoised result = denoise(icon, quick());
    EXPECT_GT(psnr(result.mean, icon), 50) << icon.values[0];
    EXPECT_TRUE(result.converged) << icon.values[0];
  }
}

/// Rows of strokes on white, as in small print.
Picture print() {
  return drawn(160, 120, [](int x, int y) {
    const int phase = (x + y / 16 * 3 + (y % 16 > 4 ? x / 9 % 2 : 0)) % 5;
    return y % 16 < 10 && x % 37 < 31 && phase < 2 ? 30 + 110 * phase : 255;
  });
}

TEST(DenoisePhoto, DoesNotTakePrintForNoise) {
  const Denoised clean = denoise(print(), quick());
  EXPECT_GT(psnr(clean.mean, print()), 55);
  EXPECT_TRUE(clean.converged);
  for (const float sigma : {10.0F, 25.0F}) {
    const Picture noisy = with_noise(print(), sigma);
    EXPECT_GT(psnr(denoise(noisy, quick()).mean, print()), psnr(noisy, print())) << sigma;
  }
}

TEST(DenoisePhoto, LooksPastFlatBordersAndKeepsThem) {
  for (const float level : {0.0F, 16.0F, 255.0F}) {
    const Picture inner = with_noise(scene(200, 100), 20);
    const Picture noisy =
        drawn(200, 100, [&](int x, int y) { return x < 90 ? inner.at(x, y) : level; });
    const Denoised result = denoise(noisy, quick());
    EXPECT_NEAR(result.sigma.value_or(0), 20, 1) << level;
    EXPECT_EQ(result.mean.at(90, 50), level);
    EXPECT_EQ(result.uncertainty.at(90, 50), 0);
  }
}

TEST(DenoisePhoto, IsNotThrownByAnOffsetOrAnOutlier) {
  const Picture clean = scene(100, 80);
  const Picture noisy = with_noise(clean, 20);
  const double eight_bits = psnr(denoise(noisy, quick()).mean, clean);
  for (const auto& [depth, outlier] :
       {std::pair(Depth::uint16, 65535.0F), {Depth::float32, -1e9F}}) {
    Picture stored = noisy;
    stored.depth = depth;
    for (float& value : stored.values) value += 30000;
    // One alone would be a hot pixel.
    const std::array spot = {555, 556, 655, 656};
    for (const int i : spot) stored.values[i] = outlier;
    const Denoised result = denoise(stored, quick());
    EXPECT_GT(result.uncertainty.values[spot[0]], 18);
    Picture mean = result.mean;
    for (const int i : spot)
      EXPECT_EQ(std::exchange(mean.values[i], clean.values[i] + 30000), outlier);
    for (float& value : mean.values) value -= 30000;
    EXPECT_NEAR(psnr(mean, clean), eight_bits, 0.4) << outlier;
  }
}

TEST(DenoisePhoto, GivesUsableValuesForAnyPicture) {
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int levels = 2 + dice.below(trial % 2 == 0 ? 3 : 255);
    const Picture picture =
        drawn(1 + dice.below(trial < 30 ? 4 : 90), 1 + dice.below(trial + 1),
              [&](int, int) { return 255 * dice.below(levels) / (levels - 1); });
    DenoiseOptions options = quick(trial);
    options.model = DenoiseModel::photo;
    if (trial % 3 == 0) options.sigma = std::pow(10, dice.below(17) - 8);
    const Denoised result = denoise(picture, options);
    ASSERT_EQ(result.uncertainty.values.size(), picture.values.size());
    ASSERT_THAT(result.mean.values, Each(FloatNear(127.5, 127.5))) << trial;
    ASSERT_THAT(result.uncertainty.values, Each(FloatNear(127.5, 127.5))) << trial;
  }
}

}  // namespace
}  // namespace heatbath::test
