// Counts of a few photons, and what only looks like them.

#include <gtest/gtest.h>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

TEST(DenoisePhotons, AreFoundInCellsOnAFifthOfOne) {
  const Picture clean = drawn(128, 128, [](int x, int y) {
    return 0.2 + 30 / (1 + std::exp((std::hypot(x % 64 - 30, y % 64 - 34) - 15) / 1.5));
  });
  Dice dice(1);
  const Picture counts = in_16_bits(clean, [&](float mean) { return photons(dice, mean); });
  const Denoised result = denoise(counts, quick());
  EXPECT_GT(psnr(result.mean, clean), psnr(counts, clean) + 8);
  EXPECT_NEAR(mean_of(result.mean) / mean_of(clean), 1, 0.03);
  EXPECT_THAT(result.uncertainty.values, testing::Each(testing::Gt(0)));
}

TEST(DenoisePhotons, AFewKeepTheirBrightness) {
  Dice dice(1);
  const Picture counts = in_16_bits(drawn(64, 64, [](int, int) { return 1; }),
                                    [&](float mean) { return photons(dice, mean); });
  const Denoised result = denoise(counts, quick());
  EXPECT_EQ(result.noise[0].impulse_rate, 0);
  EXPECT_NEAR(mean_of(result.mean), 1, 0.1);
}

/// In photons: four discs of `peak` on a ground of a tenth.
Picture dim_cells(double peak) {
  return drawn(128, 128, [&](int x, int y) {
    return 0.1 + peak / (1 + std::exp((std::hypot(x % 64 - 30, y % 64 - 34) - 15) / 1.5));
  });
}

/// Each photon adds the mean of so many exponentials: 1 in an EMCCD, and more in a photomultiplier.
double multiplied(Dice& dice, double mean, int stages) {
  double sum = 0;
  for (int i = stages * static_cast<int>(photons(dice, mean)); i > 0; --i) {
    sum -= std::log(double{dice.uniform()}) / stages;
  }
  return sum;
}

TEST(DenoisePhotons, MultipliedPhotonsAreNotHotPixels) {
  for (const double peak : {0.0, 3.0}) {
    const Picture clean = in_16_bits(dim_cells(peak), [](float mean) { return 500 + 100 * mean; });
    Dice dice(1);
    Picture noisy = in_16_bits(dim_cells(peak), [&](float mean) {
      return 500 + 100 * multiplied(dice, mean, 1) + 15 * dice.normal();
    });
    const double flux = mean_of(noisy) - 500;
    noisy.values[1000] = 30'000;  // A cosmic ray still goes.
    const Picture mean = denoise(noisy, quick()).mean;
    EXPECT_NEAR((mean_of(mean) - 500) / flux, 1, 0.04) << peak;
    EXPECT_LT(mean.values[1000], 600);
    noisy.values[1000] = 500;
    EXPECT_GT(psnr(mean, clean), psnr(noisy, clean) + 9);
  }
}

TEST(DenoisePhotons, SparsePhotonsOfAnySizeAreNoDrawing) {
  const Picture light = dim_cells(3);
  const Picture clean = spoiled(light, [](float mean, int) { return 20 * mean; });
  for (const bool is_counted : {true, false}) {
    Dice dice(1);
    const Picture noisy = spoiled(light, [&](float mean, int) {
      return 20 * (is_counted ? photons(dice, mean) : multiplied(dice, mean, 4));
    });
    const Denoised result = denoise(noisy, quick());
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean) + 9) << is_counted;
    EXPECT_NEAR(mean_of(result.mean) / mean_of(noisy), 1, 0.04);
    EXPECT_GT(coverage(result, clean, [](std::size_t) { return true; }), 0.85);
  }
}

TEST(DenoisePhotons, ClippedNoiseOnDarkGreyIsNotPhotons) {
  const Picture clean = drawn(96, 96, [](int x, int) { return x < 64 ? 15 : 160; });
  EXPECT_NEAR(denoise(with_noise(clean, 50), quick()).mean.at(30, 48), 15, 7);
}

TEST(DenoisePhotons, ADottedGridIsNotPhotons) {
  const Picture plot = drawn(128, 128, [](int x, int y) {
    if (y == std::lround(64 + 40 * std::sin(x / 9.0))) return 255;
    return (x % 4 == 0 && y % 12 == 0) || (x % 12 == 0 && y % 4 == 0) ? 80 : 0;
  });
  EXPECT_GT(psnr(denoise(plot, quick()).mean, plot), 55);
}

TEST(DenoisePhotons, KeepTheirFluxInWholeNumbers) {
  Dice dice(1);
  const Picture counts = in_16_bits(dim_cells(1), [&](float mean) { return photons(dice, mean); });
  const Picture mean = denoise(counts, quick()).mean;
  std::vector<std::uint16_t> whole(mean.values.size());
  copy(mean, {std::span(whole), {128, 128}});
  std::array<double, 256> errors{};  // In each square of 8 x 8.
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const double error = static_cast<float>(whole[i]) - mean.values[i];
    ASSERT_LT(std::abs(error), 1);
    errors[i / 1024 * 16 + i % 128 / 8] += error;
  }
  EXPECT_THAT(errors, testing::Each(testing::DoubleNear(0, 1)));
}

}  // namespace
}  // namespace heatbath::test
