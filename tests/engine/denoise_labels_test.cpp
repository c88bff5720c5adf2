#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

/// Wavy tiles, whose grey levels are 0, 1 and so on.
Picture tiles(int labels) {
  return drawn(240, 180, [&](int x, int y) {
    return (static_cast<int>(x + 6 + 6 * std::sin(y / 9.0)) / 30 + y / 25 * 5) % labels;
  });
}

Picture with_swaps(Picture picture, int labels, float rate) {
  Dice dice(1);
  for (float& value : picture.values) {
    const int other = (static_cast<int>(value) + 1 + dice.below(labels - 1)) % labels;
    if (dice.uniform() < rate) value = static_cast<float>(other);
  }
  return picture;
}

double share_wrong(const Picture& picture, const Picture& truth) {
  return std::inner_product(truth.values.begin(), truth.values.end(), picture.values.begin(), 0.0,
                            std::plus(), std::not_equal_to()) /
         static_cast<double>(truth.pixels());
}

Denoised cleaned(const Picture& picture) {
  DenoiseOptions options = seeded();
  options.model = DenoiseModel::labels;
  return denoise(picture, options);
}

TEST(DenoiseLabels, FindsTheFlipRateAndTheRegions) {
  for (const auto& [labels, rate, most_wrong] :
       {std::tuple(3, 0.1F, 0.008), {8, 0.02F, 0.002}, {8, 0.3F, 0.02}, {40, 0.2F, 0.01}}) {
    const Picture clean = tiles(labels);
    const Denoised result = cleaned(with_swaps(clean, labels, rate));
    const auto pixels = static_cast<double>(clean.pixels());
    const double wrong = share_wrong(result.mean, clean);
    const auto& chances = result.uncertainty.values;
    EXPECT_LT(wrong, most_wrong) << labels;
    EXPECT_NEAR(std::log(std::accumulate(chances.begin(), chances.end(), 0.0) / pixels / wrong), 0,
                0.7);
    EXPECT_NEAR(result.flip_rate.value_or(0), rate, 0.03);
    EXPECT_TRUE(result.converged);
  }
}

TEST(DenoiseLabels, LeavesACleanMapAlone) {
  for (const Picture& clean : {tiles(1), tiles(7), drawn(1, 1, std::plus())}) {
    const Denoised result = cleaned(clean);
    EXPECT_EQ(result.mean.values, clean.values);
    EXPECT_TRUE(result.converged);
  }
}

TEST(DenoiseLabels, KeepsLinesOnePixelWide) {
  const Picture regions = tiles(5);
  const Picture roads = drawn(240, 180, [&](int x, int y) {
    return x % 20 == 7 || (x + y) % 40 == 3 ? 5 : regions.at(x, y);
  });
  for (const float rate : {0.002F, 0.03F}) {
    EXPECT_LT(share_wrong(cleaned(with_swaps(roads, 6, rate)).mean, roads), 0.001 + rate / 3);
  }
}

TEST(DenoiseLabels, RefusesAPhotographAndHopelessNoise) {
  EXPECT_THAT([] { cleaned(with_swaps(tiles(5), 5, 0.65F)); }, refuses("too few flat areas"));
  Picture ramp = drawn(300, 2, std::plus());
  ramp.depth = Depth::uint16;
  EXPECT_THAT([&] { cleaned(ramp); }, refuses("at most 256 colours"));
}

}  // namespace
}  // namespace heatbath::test
