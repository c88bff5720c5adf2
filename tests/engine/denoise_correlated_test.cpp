// Noise that was blurred or compressed, and what only looks like it.

#include <gtest/gtest.h>

#include <numbers>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

TEST(DenoiseCorrelated, NoiseIsFoundAndRemoved) {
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

TEST(DenoiseCorrelated, NoiseMayBeBlurredMoreAlongTheRows) {
  const Picture clean = scene(160, 120);
  Dice dice(1);
  const Picture white = drawn(162, 121, [&](int, int) { return 7 * dice.normal(); });
  const Picture noisy = drawn(160, 120, [&](int x, int y) {
    const auto along = [&](int row) {
      return white.at(x + 1, row) + 0.6 * (white.at(x, row) + white.at(x + 2, row));
    };
    return std::round(clean.at(x, y) + along(y) + 0.5 * along(y + 1));
  });
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 4);
}

TEST(DenoiseCorrelated, ACoarseWeaveIsNoNoise) {
  const Picture land = terrain(160, 160);
  const Picture clean = drawn(160, 160, [&](int x, int y) {
    return 128 + 6 * land.at(x, y) + 25 * std::sin(1.256 * x) * std::sin(1.142 * y);
  });
  EXPECT_LT(rms_difference(denoise(with_noise(clean, 0.5), quick()).mean, clean), 1.5);
}

TEST(DenoiseCorrelated, BlurredStructureIsNotCorrelatedNoise) {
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

TEST(DenoiseCorrelated, ACleanSkyShowsThatEvenTextureIsNoNoise) {
  Dice dice(1);
  const Picture waves = spread_points(8000, 0.8, 110, [&] { return 14 * dice.normal(); });
  const Picture photo = with_noise(
      drawn(128, 128, [&](int x, int y) { return y < 24 ? 230 + x / 16.0 : waves.at(x, y); }), 0.5);
  EXPECT_LT(rms_difference(denoise(photo, quick()).mean, photo), 1);
}

TEST(DenoiseCorrelated, FurIsNoNoise) {
  // Blurred normals, drawn out along a direction that turns across the picture.
  Dice dice(1);
  const Picture waves = spread_points(12000, 0.6, 0, [&] { return 14 * dice.normal(); });
  const Picture fur = drawn(128, 128, [&](int x, int y) {
    const double angle = (x + y) / 40.0;
    double sum = 0;
    for (int step = -1; step <= 1; ++step) {
      sum += waves.at(static_cast<int>(std::lround(x + step * std::cos(angle))) & 127,
                      static_cast<int>(std::lround(y + step * std::sin(angle))) & 127);
    }
    return 128 + sum / 2;
  });
  const Picture noisy = with_noise(fur, 1);
  EXPECT_LT(rms_difference(denoise(noisy, quick()).mean, fur), 2);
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

TEST(DenoiseCorrelated, NoiseIsFoundInAStronglyCompressedPicture) {
  Picture clean{128, 96, 3, Depth::uint8, {}};
  for (const float value : scene(128, 96).values) {
    clean.values.insert(clean.values.end(), {value + 15, value, value - 20});
  }
  const Picture noisy = compressed(with_noise(clean, 20));
  EXPECT_GT(psnr(denoise(noisy, quick()).mean, clean), psnr(noisy, clean) + 4);
  const Picture noiseless = compressed(clean);
  EXPECT_GT(psnr(denoise(noiseless, quick()).mean, noiseless), 45);
}

}  // namespace
}  // namespace heatbath::test
