// Salt, pepper and hot pixels, and the detail that must not be taken for them.

#include <gtest/gtest.h>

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
