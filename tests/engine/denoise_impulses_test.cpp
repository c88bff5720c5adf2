// Salt, pepper and hot pixels, and the detail that must not be taken for them.

#include <gtest/gtest.h>

#include "host/denoise/dot_pattern.hpp"
#include "host/denoise/noisy_region.hpp"
#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

TEST(DenoiseImpulses, SaltAndPepperAreRemoved) {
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

TEST(DenoiseImpulses, LeaveGapsThatAreNotTakenForNoise) {
  const Picture clean = texture_between_plains(128, 96);
  Dice dice(1);
  const Picture noisy = spoiled(with_noise(clean, 1), [&](float value, int) {
    return dice.uniform() < 0.2 ? 255.0 * dice.below(2) : value;
  });
  EXPECT_LT(denoise(noisy, quick()).sigma.value_or(255), 2);
}

TEST(DenoiseImpulses, ABlackLineIsNotPepper) {
  Dice dice(1);
  Picture noisy = spoiled(scene(130, 100), [&](float value, int) {
    return dice.uniform() < 0.1 ? 255.0 * dice.below(2) : value;
  });
  std::fill_n(noisy.values.begin() + noisy.index(0, 20), noisy.width, 0);
  EXPECT_LT(denoise(noisy, quick()).mean.at(100, 20), 5);
}

TEST(DenoiseImpulses, SmallPrintAmongSpecksStays) {
  Dice dice(1);
  Picture clean = drawn(128, 128, [](int, int) { return 225; });
  for (int stroke = 0; stroke < 500; ++stroke) {
    const int x = 2 + dice.below(120);
    const int y = 16 * dice.below(8) + dice.below(4);
    const int slant = dice.below(2);
    for (int i = 0; i < 4; ++i) clean.values[clean.index(x + slant * i, y + i)] = 30;
  }
  for (const double speck : {0, 20}) {
    const Picture noisy = spoiled(with_noise(clean, 5), [&](float value, int) {
      return dice.uniform() < 0.003 ? speck : value;
    });
    const Denoised result = denoise(noisy, quick());
    EXPECT_LT(result.noise[0].impulse_rate, 0.006);
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean));
  }
}

/// A share of the values are replaced with any between black and white.
Picture speckled(const Picture& picture, double share) {
  Dice dice(2);
  return spoiled(picture, [&](float value, int) {
    return dice.uniform() < share ? 255 * dice.uniform() : value;
  });
}

TEST(DenoiseImpulses, ThinLinesAmongThickSpecksStay) {
  const auto is_ink = [](int x, int y) { return (x + y) % 37 == 0 || (x - y + 128) % 45 == 0; };
  const Picture clean = drawn(128, 128, [&](int x, int y) { return is_ink(x, y) ? 25 : 230; });
  const Picture noisy = speckled(with_noise(clean, 4), 0.025);
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 3);
}

TEST(DenoiseImpulses, DotsAtAFixedStepStay) {
  for (const double pitch : {8.0, 11.4}) {
    const auto is_on_grid = [&](int i) { return std::fmod(i + 4, pitch) < 1; };
    const Picture clean =
        drawn(128, 128, [&](int x, int y) { return is_on_grid(x) && is_on_grid(y) ? 80 : 225; });
    const Picture noisy = with_noise(clean, 4);
    const Denoised result = denoise(noisy, quick());
    EXPECT_EQ(result.noise[0].impulse_rate, 0);
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 3);
  }
}

TEST(DenoiseImpulses, OfAnyValueAreRemovedAtAnyRate) {
  const Picture clean = scene(160, 160);
  const Picture grainy = with_noise(clean, 3);
  for (const double share : {0.003, 0.03, 0.2}) {
    const Denoised result = denoise(speckled(grainy, share), quick());
    EXPECT_NEAR(result.noise[0].impulse_rate, share, share / 2);
    EXPECT_NEAR(result.sigma.value_or(0), 3, 0.5);
    EXPECT_GT(psnr(result.mean, clean), psnr(speckled(grainy, share), clean) + 6);
  }
}

TEST(DenoiseImpulses, AreRemovedFromTheOnlyPartThatHasThem) {
  const Picture clean = scene(192, 128);
  const Picture grainy = with_noise(clean, 3);
  const Picture all_over = speckled(grainy, 0.1);
  const Picture noisy =
      drawn(192, 128, [&](int x, int y) { return (x < 70 ? all_over : grainy).at(x, y); });
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 10);
}

TEST(DenoiseImpulses, InPairsOrColumnsAreNoPattern) {
  Dice dice(1);
  std::vector<Dot> pairs;
  std::vector<Dot> columns;
  for (int y = 0; y < 400; ++y) {
    const int x = dice.below(100);
    pairs.insert(pairs.end(), {{x, y, 0}, {x + 2, y, 0}});
    if (dice.uniform() < 0.5) columns.push_back({30, y, 0});
  }
  EXPECT_FALSE(is_dot_pattern(pairs, pairs));
  EXPECT_FALSE(is_dot_pattern(columns, columns));
}

TEST(DenoiseImpulses, DoNotMakeANoisyRegion) {
  Dice dice(1);
  const Picture grainy = with_noise(scene(256, 128), 3);
  const Picture noisy = drawn(256, 128, [&](int x, int y) {
    return dice.uniform() < (x < 128 ? 0.05 : 0.01) ? 12 + 231.0 * dice.below(2) : grainy.at(x, y);
  });
  const std::vector<std::uint8_t> no_mask;
  EXPECT_TRUE(find_noisy_region(PhotoView(noisy, 0, 1, no_mask)).empty());
}

TEST(DenoiseImpulses, HotPixelsFarBeyondTheRestAreRemoved) {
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

  // So many that they would stretch the range.
  for (std::size_t i = 3; i < noisy.values.size(); i += 97) {
    noisy.values[i] = static_cast<float>(400 + 4 * i);
  }
  Picture mean = denoise(noisy, quick()).mean;
  for (std::size_t i = 3; i < noisy.values.size(); i += 97) {
    // On the disc's edge, nothing says which side a lost pixel was on.
    EXPECT_NEAR(std::exchange(mean.values[i], result.mean.values[i]), clean.values[i], 110);
  }
  EXPECT_NEAR(psnr(mean, clean), without, 1);
}

TEST(DenoiseImpulses, APointThatALensHasSpreadStays) {
  const Picture clean = drawn(64, 64, [](int x, int y) {
    return 20 + 220 * std::exp(-(std::pow(x - 30, 2) + std::pow(y - 30, 2)) / 0.6);
  });
  EXPECT_GT(denoise(with_noise(clean, 2), quick()).mean.at(30, 30), 220);
}

}  // namespace
}  // namespace heatbath::test
