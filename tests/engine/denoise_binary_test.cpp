#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

Picture shapes() {
  return drawn(301, 233, [](int x, int y) {
    const bool in_disc = std::hypot(x - 90, y - 100) < 60;
    const bool in_box = x > 180 && x < 270 && y > 40 && y < 200;
    return in_disc || in_box ? 255 : 0;
  });
}

Picture with_flips(Picture picture, float rate) {
  Dice dice(1);
  for (float& value : picture.values) value = dice.uniform() < rate ? 255 - value : value;
  return picture;
}

double share_wrong(const Picture& picture, const Picture& truth) {
  return std::pow(10, -psnr(picture, truth) / 10);
}

TEST(DenoiseBinary, FindsTheFlipRateAndTheShapes) {
  for (const auto& [rate, most_wrong] :
       {std::pair(0.02F, 0.001), {0.1F, 0.004}, {0.2F, 0.01}, {0.3F, 0.02}}) {
    const Denoised result = denoise(with_flips(shapes(), rate), seeded());
    EXPECT_EQ(result.model, DenoiseModel::binary);
    EXPECT_TRUE(result.converged);
    EXPECT_NEAR(result.flip_rate.value_or(0), rate, 0.01);
    const double wrong = share_wrong(result.mean, shapes());
    EXPECT_LT(wrong, most_wrong);

    const auto& chances = result.uncertainty.values;
    const double expected_wrong =
        std::reduce(chances.begin(), chances.end(), 0.0) / static_cast<double>(chances.size());
    EXPECT_GT(expected_wrong, wrong / 2);
    EXPECT_LT(expected_wrong, most_wrong);
  }
}

TEST(DenoiseBinary, LeavesCleanPicturesAlone) {
  for (const Picture& clean : {shapes(), drawn(70, 9, [](int, int) { return 40; }),
                               drawn(1, 1, [](int, int) { return 40; })}) {
    EXPECT_EQ(denoise(clean, seeded()).mean.values, clean.values);
  }
}

TEST(DenoiseBinary, CleansFineDetailWithoutErasingIt) {
  for (const int side : {4, 8, 16}) {
    const Picture squares =
        drawn(256, 256, [&](int x, int y) { return (x / side + y / side) % 2 * 255; });
    EXPECT_EQ(denoise(squares, seeded()).mean.values, squares.values);
    EXPECT_LT(share_wrong(denoise(with_flips(squares, 0.1F), seeded()).mean, squares),
              side == 4 ? 0.1 : 0.05)
        << side;
  }
}

TEST(DenoiseBinary, LeavesPatternsAlone) {
  const Picture chequers = drawn(90, 90, [](int x, int y) { return (x + y) % 2 * 255; });
  for (const Picture& pattern : {chequers, with_flips(chequers, 0.5F)}) {
    EXPECT_EQ(denoise(pattern, seeded()).mean.values, pattern.values);
  }
}

TEST(DenoiseBinary, KeepsAnyTwoColours) {
  const auto coloured = [](const Picture& grey) {
    Picture picture{grey.width, grey.height, 3, Depth::uint16, {}};
    for (const float value : grey.values) {
      picture.values.insert(picture.values.end(), {900, 5, value > 0 ? 40000.0F : 7.0F});
    }
    return picture;
  };
  const Picture noisy = with_flips(shapes(), 0.1F);
  EXPECT_EQ(denoise(coloured(noisy), seeded()).mean.values,
            coloured(denoise(noisy, seeded()).mean).values);
}

TEST(DenoiseBinary, WorksWithAnyNumberOfChains) {
  for (const int chains : {1, 3}) {
    DenoiseOptions options = seeded();
    options.effort.chains = chains;
    const Denoised result = denoise(with_flips(shapes(), 0.1F), options);
    EXPECT_NEAR(result.flip_rate.value_or(0), 0.1, 0.01);
    EXPECT_LT(share_wrong(result.mean, shapes()), 0.004);
  }
}

TEST(DenoiseBinary, DottedPaperIsLeftAsItIs) {
  const Picture paper =
      drawn(150, 120, [](int x, int y) { return x % 12 == 5 && y % 12 == 5 ? 0 : 255; });
  EXPECT_EQ(denoise(paper, seeded()).mean.values, paper.values);
}

}  // namespace
}  // namespace heatbath::test
