// Missing pixels, posterior draws, and pictures that are sampled in parts.

#include <gtest/gtest.h>

#include "host/denoise/photo_parts.hpp"
#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

/// A third of the pixels at random, and a square.
std::vector<std::uint8_t> mask_for(const Picture& picture) {
  Dice dice(5);
  const Picture mask = drawn(picture.width, picture.height, [&](int x, int y) {
    return dice.below(3) == 0 || (x / 12 == 1 && y / 12 == 5);
  });
  return {mask.values.begin(), mask.values.end()};
}

TEST(DenoiseGaps, AreFilledWithWiderErrorBars) {
  for (const Picture& clean : {scene(130, 100), colour_scene(100, 80)}) {
    DenoiseOptions options = quick();
    options.mask = mask_for(clean);
    const auto is_missing = [&](std::size_t i) { return options.mask[i / clean.channels] != 0; };
    const Picture whole = with_noise(clean, 10);
    Picture noisy = whole;
    for (std::size_t i = 0; i < noisy.values.size(); ++i) noisy.values[i] *= is_missing(i) ? 0 : 1;

    const Denoised result = denoise(noisy, options);
    EXPECT_NEAR(result.sigma.value_or(0), 10, 1);
    EXPECT_GT(psnr(result.mean, clean), psnr(whole, clean) + 3);
    EXPECT_GT(coverage(result, clean, is_missing), 0.85);
    EXPECT_GT(result.uncertainty.at(18, 66), 1.2 * result.uncertainty.at(18, 86 - 12));
    EXPECT_EQ(denoise(whole, options).mean.values, result.mean.values);
  }
}

TEST(DenoiseGaps, ThatAreLargeHaveBandsThatCoverWhatTheyHide) {
  const auto in_hole = [](int x, int y) {
    return std::max(std::abs(x - 56), std::abs(y - 56)) < 20;
  };
  const auto at_border = [](int x, int /*y*/) { return x > 90; };
  for (const Picture& mask : {drawn(112, 112, in_hole), drawn(112, 112, at_border)}) {
    DenoiseOptions options = quick();
    options.mask.assign(mask.values.begin(), mask.values.end());
    constexpr int kPictures = 4;  // A gap hides only a few large features.
    double covered = 0;
    for (int seed = 0; seed < kPictures; ++seed) {
      const Picture clean =
          spoiled(terrain(112, 112, seed), [](float height, int) { return 128 + 30 * height; });
      covered += coverage(denoise(with_noise(clean, 10), options), clean,
                          [&](std::size_t i) { return options.mask[i] != 0; });
    }
    EXPECT_NEAR(covered / kPictures, 0.88, 0.1);
  }
}

TEST(DenoiseGaps, ThatAreScatteredDoNotTurnDetailIntoNoise) {
  const Picture noisy = with_noise(texture_between_plains(128, 96), 10);
  Dice dice(2);
  for (const Picture& mask : {drawn(128, 96, [&](int, int) { return dice.below(2); }),
                              drawn(128, 96, [](int x, int y) { return (x + y) % 2; })}) {
    DenoiseOptions options = quick();
    options.mask.assign(mask.values.begin(), mask.values.end());
    EXPECT_NEAR(denoise(noisy, options).sigma.value_or(0), 10, 1.5);
  }
}

TEST(DenoiseGaps, NanAndInfinityAreAMask) {
  Picture noisy = with_noise(colour_scene(60, 40), 10);
  noisy.depth = Depth::float32;
  DenoiseOptions masked = quick();
  masked.mask = mask_for(noisy);
  const Denoised expected = denoise(noisy, masked);
  for (std::size_t i = 0; i < noisy.values.size(); ++i) {
    if (masked.mask[i / 3] != 0) noisy.values[i] = std::array{NAN, INFINITY, -INFINITY}[i / 3 % 3];
  }
  const Denoised result = denoise(noisy, quick());
  EXPECT_EQ(result.mean.values, expected.mean.values);
  EXPECT_EQ(result.uncertainty.values, expected.uncertainty.values);
}

TEST(DenoiseGaps, RefuseWhatCannotBeDone) {
  const auto with = [](const auto& change) {
    return [change] {
      DenoiseOptions options = quick();
      change(options);
      denoise(scene(4, 3), options);
    };
  };
  EXPECT_THAT(with([](auto& options) { options.mask.assign(11, 0); }), refuses("mask has 11"));
  EXPECT_THAT(with([](auto& options) { options.mask.assign(12, 1); }), refuses("every pixel"));
  EXPECT_THAT(with([](auto& options) { options.samples = -1; }), refuses("samples"));
  EXPECT_THAT(with([](auto& options) { options.samples = 29; }), refuses("as many sweeps"));
}

TEST(DenoiseSamples, SpreadAboutTheMeanAsTheErrorBarsSay) {
  const Picture noisy = with_noise(scene(100, 80), 25);
  DenoiseOptions options = quick();
  options.samples = 4;
  const Denoised result = denoise(noisy, options);
  ASSERT_EQ(result.samples.size(), 4);
  const double spread =
      rms_difference(result.uncertainty, drawn(100, 80, [](int, int) { return 0; }));
  for (const Picture& sample : result.samples) {
    EXPECT_NEAR(rms_difference(sample, result.mean), spread, 0.3 * spread);
  }
  EXPECT_GT(rms_difference(result.samples[0], result.samples[1]), spread);

  options.samples = 0;
  options.uncertainty = false;
  const Denoised plain = denoise(noisy, options);
  EXPECT_EQ(plain.mean.values, result.mean.values);
  EXPECT_TRUE(plain.uncertainty.values.empty());
}

TEST(DenoiseSamples, SpreadAsWidelyInAGap) {
  const Picture clean =
      spoiled(terrain(96, 96), [](float height, int) { return 128 + 20 * height; });
  const Picture holes =
      drawn(96, 96, [](int x, int y) { return x / 16 % 3 == 1 && y / 16 % 3 == 1; });
  DenoiseOptions options = quick();
  options.mask.assign(holes.values.begin(), holes.values.end());
  options.samples = 14;
  const Denoised result = denoise(with_noise(clean, 5), options);
  double drawn_variance = 0;
  double stated_variance = 0;
  for (const Picture& sample : result.samples) {
    for (std::size_t i = 0; i < holes.values.size(); ++i) {
      drawn_variance += holes.values[i] * std::pow(sample.values[i] - result.mean.values[i], 2);
      stated_variance += holes.values[i] * std::pow(result.uncertainty.values[i], 2);
    }
  }
  EXPECT_NEAR(std::sqrt(drawn_variance / stated_variance), 1, 0.15);
}

TEST(PhotoParts, GiveEveryPixelTheWeightOne) {
  for (const auto& [width, height] : {std::pair(1, 1), {193, 192}, {700, 401}, {3, 9000}}) {
    Picture sum = drawn(width, height, [](int, int) { return 0; });
    for (const PhotoPart& part : cut_into_parts(width, height, 30'000)) {
      EXPECT_LE(part.columns() * part.rows(), 40'000);
      part.for_each_pixel([&](const auto& place) {
        sum.values[sum.index(place.x, place.y)] += part.weight(place);
      });
    }
    EXPECT_THAT(sum.values, testing::Each(testing::FloatNear(1, 1e-6F)));
  }
}

TEST(PhotoParts, LeaveNoSeam) {
  // Many chains make the parts small, and these two meet in the middle.
  const Picture clean =
      drawn(600, 40, [](int x, int y) { return 120 + 40 * std::sin(x / 9.0 + y / 7.0); });
  DenoiseOptions options = seeded();
  options.effort = {.chains = 64, .warmup = 3, .sweeps = 2};
  const Denoised result = denoise(with_noise(clean, 25), options);
  const auto error = [&](int left, int width) {
    const auto strip = [&](const Picture& picture) {
      return drawn(width, 40, [&](int x, int y) { return picture.at(left + x, y); });
    };
    return rms_difference(strip(result.mean), strip(clean));
  };
  for (int left = 270; left < 330; left += 10)
    EXPECT_LT(error(left, 10), 1.4 * error(0, 600)) << left;
}

}  // namespace
}  // namespace heatbath::test
