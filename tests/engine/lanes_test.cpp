#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "kernels/lanes/bit_planes.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

using scalar::RandomWords;

RandomWords words_of(std::uint64_t site) {
  return scalar::Random({7, 0}, Stream::spins, 0, site)();
}

TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_EQ(scalar::philox({0, 0, 0, 0}, 0),
            (RandomWords{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(scalar::philox({~0U, ~0U, ~0U, ~0U}, ~std::uint64_t{0}),
            (RandomWords{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(scalar::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
            (RandomWords{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Random, GivesEveryCoordinateBitsOfItsOwn) {
  std::set<RandomWords> seen = {scalar::Random({0, 0}, Stream{}, 0, 0)()};
  const auto is_new = [&](const RandomWords& words) { return seen.insert(words).second; };
  for (int bit = 0; bit < 64; ++bit) {
    const std::uint64_t wide = std::uint64_t{1} << bit;
    const auto narrow = static_cast<std::uint32_t>(wide);
    EXPECT_TRUE(is_new(scalar::Random({wide, 0}, Stream{}, 0, 0)()));
    EXPECT_TRUE(bit >= 40 || is_new(scalar::Random({0, 0}, Stream{}, 0, wide)()));
    EXPECT_TRUE(bit >= 32 || is_new(scalar::Random({0, narrow}, Stream{}, 0, 0)()));
    EXPECT_TRUE(bit >= 32 || is_new(scalar::Random({0, 0}, Stream{}, narrow, 0)()));
    EXPECT_TRUE(bit >= 16 || is_new(scalar::Random({0, 0}, Stream{}, 0, 0)(narrow)));
    EXPECT_TRUE(bit >= 3 || is_new(scalar::Random({0, 0}, static_cast<Stream>(narrow), 0, 0)()));
  }
}

TEST(Math, KeepsItsStatedErrors) {
  Dice dice(1);
  for (int i = 0; i < 200000; ++i) {
    const float unit = 2 * dice.uniform() - 1;
    const float small = std::ldexp(unit, -dice.below(30));
    const auto expect_close = [&](float value, double truth, double growth = 0) {
      ASSERT_NEAR(value, truth, (3e-7 + 1e-7 * std::abs(growth)) * std::abs(truth)) << i;
    };
    const float wide = 87 * small;
    expect_close(scalar::exp2(126 * unit), std::exp2(double{126 * unit}));
    expect_close(scalar::exp(wide), std::exp(double{wide}), wide);
    expect_close(scalar::expm1(wide), std::expm1(double{wide}), wide);
    expect_close(scalar::logistic(wide), 1 / (1 + std::exp(-double{wide})), wide);
    const float positive = std::ldexp(1 + dice.uniform(), dice.below(250) - 125);
    expect_close(scalar::log(positive), std::log(double{positive}));
    expect_close(scalar::log1p(small), std::log1p(double{small}));
    const auto [cos, sin] = scalar::cos_sin(small / 2);
    expect_close(cos, std::cos(small * std::numbers::pi / 4));
    expect_close(sin, std::sin(small * std::numbers::pi / 4));
  }
}

TEST(Distributions, StayInsideAtTheExtremeBits) {
  EXPECT_EQ(scalar::uniform(0), 0x1p-24F);
  EXPECT_EQ(scalar::uniform(~0U), 1 - 0x1p-24F);
  const std::array<float, 5> middle_two_alone = {0, 1, 3, 3, 3};
  EXPECT_EQ(scalar::categorical(middle_two_alone, 0), 1);
  EXPECT_EQ(scalar::categorical(middle_two_alone, ~0U), 2);
  for (const std::uint32_t first : {0U, ~0U}) {
    for (const std::uint32_t second : {0U, ~0U}) {
      for (const float normal : scalar::normal_pair(first, second)) EXPECT_LT(std::abs(normal), 6);
      EXPECT_GE(scalar::step_truncated_normal(40, 40, first, second), 40);
    }
  }
}

TEST(Distributions, NormalsAreIndependentAndNormal) {
  constexpr int kBins = 5;
  std::vector<double> joint(std::size_t{kBins} * kBins * kBins * kBins);
  std::vector<double> draws;
  for (int site = 0; site < 200000; ++site) {
    int cell = 0;
    for (const float normal : scalar::normals(words_of(site))) {
      cell = cell * kBins + static_cast<int>(normal_cdf(normal) * kBins);
      draws.push_back(normal);
    }
    ++joint[cell];
  }
  EXPECT_GT(chi_square_p(joint, std::vector<double>(joint.size(), 1)), kSignificance);
  EXPECT_GT(distribution_p(draws, normal_cdf), kSignificance);
  EXPECT_LT(distribution_p(draws, [](double x) { return normal_cdf(1.015 * x); }),
            kSignificance * kSignificance);
}

TEST(Distributions, SliceStepsReachTheTruncatedNormal) {
  for (const float lowest : {-1.0F, 0.5F, 6.0F}) {
    std::vector<double> draws;
    for (int chain = 0; chain < 20000; ++chain) {
      float value = lowest;
      for (int step = 0; step < 24; ++step) {
        const RandomWords words = words_of(chain * 24 + step);
        value = scalar::step_truncated_normal(value, lowest, words[0], words[1]);
      }
      draws.push_back(value);
    }
    const auto cdf = [&](double x) { return 1 - normal_cdf(-x) / normal_cdf(-lowest); };
    EXPECT_GT(distribution_p(draws, cdf), kSignificance) << lowest;
  }
}

TEST(BitPlanes, EachClassGetsItsProbabilityAndSitesAreIndependent) {
  const std::array<float, 5> probabilities = {0, 0.003F, 0.3F, 0.9F, 0.5F};
  const std::array<std::uint32_t, 5> members = {0x0000000F, 0x00000FF0, 0x000FF000, 0x0FF00000,
                                                0xF0000000};
  const auto pick = [&](const auto& bits_of, std::uint32_t coins) {
    std::uint32_t bits = members[4] & coins;
    for (int c = 0; c < 4; ++c) {
      bits |=
          members[c] & bits_of(Chance::of(static_cast<std::uint32_t>(probabilities[c] * 0x1p32)));
    }
    return bits;
  };

  std::vector<std::vector<double>> patterns(5, std::vector<double>(256));
  for (int site = 0; site < 200000; ++site) {
    const std::uint32_t bits =
        scalar::draw_bits(scalar::Random({7, 0}, Stream::spins, 0, site), pick);
    ASSERT_EQ(bits & members[0], 0);
    for (int c = 1; c < 5; ++c) ++patterns[c][(bits & members[c]) >> std::countr_zero(members[c])];
  }
  for (int c = 1; c < 5; ++c) {
    std::vector<double> weights(256);
    for (unsigned pattern = 0; pattern < 1U << std::popcount(members[c]); ++pattern) {
      weights[pattern] =
          std::pow(probabilities[c] / (1 - probabilities[c]), std::popcount(pattern));
    }
    EXPECT_GT(chi_square_p(patterns[c], weights), kSignificance) << c;
  }
}

// A probability below 2^-7 is settled wholly by the last word or after it, and one below 2^-15
// after.
TEST(BitPlanes, RareOutcomesAreRightAndIndependentOfNearbySites) {
  constexpr int kWords = 4'000'000;
  for (const std::uint32_t fraction : {0x01D58000, 0x00016000}) {
    const Chance chance = Chance::of(fraction);
    std::array<double, 9> together{};  // At each distance; 0 counts single sites.
    for (int word = 0; word < kWords; ++word) {
      const std::uint32_t bits =
          scalar::draw_bits(scalar::Random({7, 0}, Stream::spins, 0, word),
                            [&](const auto& bits_of, auto /*coins*/) { return bits_of(chance); });
      for (int distance = 0; distance < 9 && bits != 0; ++distance) {
        together[distance] += std::popcount(bits & std::rotr(bits, distance));
      }
    }
    for (int distance = 0; distance < 9; ++distance) {
      const double expected = 32.0 * kWords * std::pow(fraction * 0x1p-32, distance == 0 ? 1 : 2);
      EXPECT_NEAR(together[distance], expected, 1 + 4 * std::sqrt(expected)) << distance;
    }
  }
}

}  // namespace
}  // namespace heatbath::test
