// With no options, the denoiser finds which noise it is facing.

#include <gtest/gtest.h>

#include <numbers>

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

TEST(DenoiseNoise, LeavesAPointThatALensHasSpread) {
  const Picture clean = drawn(64, 64, [](int x, int y) {
    return 20 + 220 * std::exp(-(std::pow(x - 30, 2) + std::pow(y - 30, 2)) / 0.6);
  });
  EXPECT_GT(denoise(with_noise(clean, 2), quick()).mean.at(30, 30), 220);
}

TEST(DenoiseNoise, KeepsTheFluxOfPointsAsNarrowAsHalfAPixel) {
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

TEST(DenoiseNoise, IsFoundInCellsOnAFifthOfAPhoton) {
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

TEST(DenoiseNoise, KeepsTheBrightnessOfAFewPhotons) {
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

TEST(DenoiseNoise, MultipliedPhotonsAreNotHotPixels) {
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

TEST(DenoiseNoise, SparsePhotonsOfAnySizeAreNoDrawing) {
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

TEST(DenoiseNoise, IsFoundWhereMostOfItWasCutOffAtBlack) {
  const Picture latent = drawn(128, 128, [](int x, int y) {
    return 60 * std::exp(-std::pow(std::sin(0.05 * x + std::sin(0.04 * y)), 2) * 200) - 10;
  });
  const Picture clean = spoiled(latent, [](float value, int) { return value; });
  const Picture noisy = with_noise(latent, 5);
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 2);
}

TEST(DenoiseNoise, OfSigmaFiftyOnDarkGreyIsClippedNotPhotons) {
  const Picture clean = drawn(96, 96, [](int x, int) { return x < 64 ? 15 : 160; });
  EXPECT_NEAR(denoise(with_noise(clean, 50), quick()).mean.at(30, 48), 15, 7);
}

TEST(DenoiseNoise, ADottedGridIsNotPhotons) {
  const Picture plot = drawn(128, 128, [](int x, int y) {
    if (y == std::lround(64 + 40 * std::sin(x / 9.0))) return 255;
    return (x % 4 == 0 && y % 12 == 0) || (x % 12 == 0 && y % 4 == 0) ? 80 : 0;
  });
  EXPECT_GT(psnr(denoise(plot, quick()).mean, plot), 55);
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

TEST(DenoiseNoise, BlurredStructureIsNotCorrelatedNoise) {
  Dice dice(1);
  const auto bright = [] { return 3000; };
  const auto either_way = [&] { return 400 * dice.normal(); };
  // The first leaves quiet ground, the second is skewed, and the third only lies on white noise.
  for (const Picture& clean :
       {spread_points(120, 1.2, 100, bright), spread_points(2500, 0.9, 100, bright),
        spread_points(5000, 1.3, 5000, either_way)}) {
    const Picture noisy =
        in_16_bits(clean, [&](float value) { return value + std::sqrt(value) * dice.normal(); });
    const Denoised result = denoise(noisy, quick());
    EXPECT_EQ(result.noise[0].correlation, 0);
    EXPECT_GT(psnr(result.mean, clean), psnr(noisy, clean));
  }
}

TEST(DenoiseNoise, IsRemovedFromTheSkyBetweenBrightStars) {
  const Picture clean = spread_points(2, 2, 300, [] { return 20'000; });
  Dice dice(1);
  const Picture noisy =
      in_16_bits(clean, [&](float value) { return value + std::sqrt(value) * dice.normal(); });
  const Picture mean = denoise(noisy, quick()).mean;
  EXPECT_GT(psnr(mean, clean), psnr(noisy, clean) + 3);
  EXPECT_NEAR((mean_of(mean) - 300) / (mean_of(clean) - 300), 1, 0.01);
}

TEST(DenoiseNoise, ACleanSkyShowsThatEvenTextureIsNoNoise) {
  Dice dice(1);
  const Picture waves = spread_points(8000, 0.8, 110, [&] { return 14 * dice.normal(); });
  const Picture photo = with_noise(
      drawn(128, 128, [&](int x, int y) { return y < 24 ? 230 + x / 16.0 : waves.at(x, y); }), 0.5);
  EXPECT_LT(rms_difference(denoise(photo, quick()).mean, photo), 1);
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

TEST(DenoiseNoise, OfLinearDataIsFaintBesideTheirTexture) {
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

TEST(DenoiseNoise, OfLinearColourLeavesTheDetailOfASaturatedSurface) {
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
    DenoiseOptions as_white = quick();
    as_white.sigma = 12;
    EXPECT_GT(psnr(result.mean, clean), psnr(denoise(noisy, as_white).mean, clean) + 1.5);
  }
}

/// Rounds the cosine coefficients of 8 x 8 blocks to multiples of `step(u + v)`, as JPEG does.
template <class Step>
Picture quantised(const Picture& picture, const Step& step) {
  const auto wave = [](int frequency, int i) {
    return std::cos(std::numbers::pi * frequency * (i + 0.5) / 8) /
           (frequency == 0 ? std::sqrt(8) : 2);
  };
  Picture result = drawn(picture.width, picture.height, [](int, int) { return 0; });
  for (int k = 0; k < 64; ++k) {
    std::array<double, 64> basis{};
    for (int i = 0; i < 64; ++i) basis[i] = wave(k % 8, i % 8) * wave(k / 8, i / 8);
    for (int block = 0; block < picture.pixels() / 64; ++block) {
      const auto index = [&](int i) {
        return picture.index(8 * block % picture.width + i % 8,
                             8 * block / picture.width * 8 + i / 8);
      };
      double sum = 0;
      for (int i = 0; i < 64; ++i) sum += basis[i] * picture.values[index(i)];
      sum = step(k % 8 + k / 8) * std::round(sum / step(k % 8 + k / 8));
      for (int i = 0; i < 64; ++i) result.values[index(i)] += static_cast<float>(sum * basis[i]);
    }
  }
  return result;
}

/// With about the steps of quality 50, and with chroma at half the size.
Picture compressed(const Picture& colour) {
  const auto luma_at = [&](int x, int y) {
    return 0.3 * colour.at(x, y, 0) + 0.59 * colour.at(x, y, 1) + 0.11 * colour.at(x, y, 2);
  };
  const Picture luma = quantised(drawn(colour.width, colour.height, luma_at),
                                 [](int ring) { return std::min(11.0 + ring * ring, 100.0); });
  Picture result = colour;
  for (int c = 0; c < 3; ++c) {
    const auto chroma_at = [&](int x, int y) {
      double sum = 0;
      for (int i = 0; i < 4; ++i) {
        sum += colour.at(2 * x + i % 2, 2 * y + i / 2, c) - luma_at(2 * x + i % 2, 2 * y + i / 2);
      }
      return sum / 4;
    };
    const Picture chroma = quantised(drawn(colour.width / 2, colour.height / 2, chroma_at),
                                     [](int ring) { return ring < 3 ? 25.0 : 130.0; });
    for (int i = 0; i < luma.pixels(); ++i) {
      result.values[3 * i + c] = luma.values[i] + chroma.at(i % luma.width / 2, i / luma.width / 2);
    }
  }
  return spoiled(result, [](float value, int) { return value; });
}

TEST(DenoiseNoise, IsFoundInAStronglyCompressedPicture) {
  Picture clean{128, 96, 3, Depth::uint8, {}};
  for (const float value : scene(128, 96).values) {
    clean.values.insert(clean.values.end(), {value + 15, value, value - 20});
  }
  const Picture noisy = compressed(with_noise(clean, 20));
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 4);
  const Picture noiseless = compressed(clean);
  EXPECT_GT(psnr(denoise(noiseless, quick()).mean, noiseless), 45);
}

TEST(DenoiseNoise, IsNotMadeUpFromTheGapsThatImpulsesLeave) {
  const Picture clean = texture_between_plains(128, 96);
  Dice dice(1);
  const Picture noisy = spoiled(with_noise(clean, 1), [&](float value, int) {
    return dice.uniform() < 0.2 ? 255.0 * dice.below(2) : value;
  });
  EXPECT_LT(denoise(noisy, quick()).sigma.value_or(255), 2);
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

}  // namespace
}  // namespace heatbath::test
