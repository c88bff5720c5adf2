// diagnose() against ArviZ, and on draws whose answers are known.

#include "heatbath/diagnostics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

using Draws = std::vector<double>;
using testing::IsNan;

/// Autoregressive chains that repeat a draw with the probability `stay`, as a rejection does. The
/// generator is s = 48271 s mod (2^31 - 1) from s = 1, which any language can follow.
Draws sticky_chains(int chains, int length, double memory, double stay) {
  std::minstd_rand random;
  const auto uniform = [&] { return static_cast<double>(random()) / std::minstd_rand::modulus; };
  Draws draws;
  for (int chain = 0; chain < chains; ++chain) {
    double x = uniform() - 0.5;
    for (int i = 0; i < length; ++i) {
      if (uniform() >= stay) x = memory * x + uniform() - 0.5;
      draws.push_back(x);
    }
  }
  return draws;
}

std::array<double, 5> figures(const Diagnostics& found) {
  const auto& [mean, error, ess, rhat] = found.estimate;
  return {error, ess, rhat, found.tail_ess, found.nested_rhat};
}

void expect_same(std::span<const double> found, std::span<const double> expected) {
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double tolerance = std::isnan(expected[i]) ? 0 : 1e-9 * std::abs(expected[i]);
    EXPECT_THAT(found[i], testing::NanSensitiveDoubleNear(expected[i], tolerance)) << i;
  }
}

// From ArviZ 1.3.0 with arviz-stats 1.3.3: mcse(method="mean"), ess(method="bulk"),
// rhat(method="rank"), ess(method="tail", prob=(0.05, 0.95)) and rhat_nested(method="rank").
// Where those refuse, for one chain or for under 4 draws, they are from the functions within them.
TEST(Diagnostics, AreThoseOfArviz) {
  expect_same(figures(diagnose(sticky_chains(4, 1000, 0.5, 0), 4, 2)),
              {{0.00933671382399, 1271.18124033, 1.00207528966, 2117.65382005, 1.00110424005}});
  expect_same(figures(diagnose(sticky_chains(1, 20001, 0.999, 0.5), 1)),
              {{1.20720888883, 13.0670684535, 1.12690727638, 26.2849481858, NAN}});
  expect_same(figures(diagnose(sticky_chains(2, 300, -0.9, 0), 2)),
              {{0.0152084286274, 1666.89075023, 1.02203877985, 264.082311413, NAN}});
  expect_same(figures(diagnose(sticky_chains(64, 13, 0.9, 0.5), 64, 8)),
              {{0.0317109748609, 222.685973411, 2.24032049306, 269.875980101, 1.04922002365}});
  EXPECT_NEAR(diagnose(sticky_chains(3, 4, 0, 0), 3, 2).estimate.rhat, 0.995738077928, 1e-9);
  EXPECT_NEAR(diagnose(sticky_chains(64, 1, 0.9, 0.5), 64, 8).nested_rhat, 1.03734146924, 1e-9);
  EXPECT_NEAR(diagnose(sticky_chains(64, 3, 0.9, 0.5), 64, 8).nested_rhat, 1.07826804195, 1e-9);

  const Diagnostics found = diagnose(sticky_chains(6, 501, 0.9, 0.7), 6, 3);
  expect_same(figures(found),
              {{0.061534098982, 84.2878959848, 1.0637956808, 134.007404964, 1.03598661712}});
  expect_same({{found.estimate.mean, found.sd}}, {{0.0435808103216, 0.564592256332}});
  expect_same(found.quantiles, {{-0.886762490146, -0.348295143932, 0.0452348623957, 0.410622546543,
                                 0.973252265156}});
}

TEST(Diagnostics, DoNotDependOnOriginOrUnit) {
  // Multiples of 2^-10 move and scale without rounding.
  Draws draws = sticky_chains(4, 500, 0.8, 0.5);
  for (double& draw : draws) draw = std::round(draw * 1024) / 1024;
  const Diagnostics plain = diagnose(draws, 4, 2);
  for (const auto& [origin, unit] :
       {std::pair(1e6, 1.0), {-1e12, 1}, {0, 0x1p-665}, {0, 0x1p665}, {0, 0x1p1021}}) {
    Draws moved = draws;
    for (double& draw : moved) draw = origin + unit * draw;
    Diagnostics found = diagnose(moved, 4, 2);
    found.estimate.error /= unit;
    expect_same(figures(found), figures(plain));
    EXPECT_NEAR(found.sd / unit, plain.sd, 1e-12);
    EXPECT_DOUBLE_EQ(found.estimate.mean, origin + unit * plain.estimate.mean);
  }
}

TEST(Diagnostics, TellAConstantFromStuckChains) {
  Draws draws(400, 0.1);
  const Diagnostics constant = diagnose(draws, 4, 2);
  EXPECT_EQ(constant.estimate.mean, 0.1);
  EXPECT_THAT(figures(constant), testing::ElementsAre(0, 400, 1, 400, 1));

  for (int i = 0; i < 400; ++i) draws[i] = i % 200 < 100 ? 0.1 : 0.7;
  const Diagnostics stuck = diagnose(draws, 4, 2);
  EXPECT_EQ(stuck.estimate.rhat, INFINITY);
  EXPECT_EQ(stuck.nested_rhat, INFINITY);
  EXPECT_LT(stuck.estimate.ess, 10);
  EXPECT_FALSE(constant.has_heavy_tail || stuck.has_heavy_tail);
}

TEST(Diagnostics, JudgeShortChainsByTheirSuperchains) {
  constexpr int kChains = 20001;
  constexpr int kSuperchains = 400;
  Draws draws = sticky_chains(kChains, 1, 0, 0);
  const Diagnostics alone = diagnose(draws, kChains);
  expect_same(figures(alone), {{alone.sd / std::sqrt(kChains), kChains, NAN, kChains, NAN}});
  const Diagnostics mixed = diagnose(draws, kChains, kSuperchains);
  EXPECT_NEAR(mixed.estimate.ess / kChains, 1, 0.25);
  EXPECT_LT(mixed.nested_rhat, 1.02);

  // Chains that have not left their superchain's start are worth one draw between them.
  for (int chain = kSuperchains; chain < kChains; ++chain) {
    draws[chain] = draws[chain % kSuperchains] + draws[chain] / 100;
  }
  const Diagnostics stuck = diagnose(draws, kChains, kSuperchains);
  EXPECT_NEAR(stuck.estimate.ess / kSuperchains, 1, 0.05);
  EXPECT_NEAR(stuck.estimate.error * std::sqrt(kSuperchains) / stuck.sd, 1, 0.05);
  EXPECT_GT(stuck.nested_rhat, 2);
}

/// Whether 4 chains of independent draws, each held for 1 to 4 steps, seem to have a heavy tail.
bool seems_heavy(const std::function<double(Dice&)>& draw, int length, int seed) {
  Dice dice(seed);
  Draws draws;
  while (std::ssize(draws) < 4 * length) {
    const int steps = 1 + dice.below(4);
    draws.insert(draws.end(), steps, draw(dice));
  }
  draws.resize(4 * length);
  return diagnose(draws, 4).has_heavy_tail;
}

/// Bailey's polar method.
double student(Dice& dice, double degrees) {
  const double radius = std::sqrt(degrees * (std::pow(dice.uniform(), -2 / degrees) - 1));
  return radius * std::cos(2 * std::numbers::pi * dice.uniform());
}

TEST(Diagnostics, FindHeavyTails) {
  for (const int length : {4000, 40000}) {
    for (const double degrees : {1.0, 1.5}) {
      for (const double side : {-1, 1}) {
        const auto one_tail = [=](Dice& dice) {
          const double x = student(dice, degrees);
          return x * side > 0 ? x : std::tanh(x);
        };
        EXPECT_TRUE(seems_heavy(one_tail, length, 1)) << degrees << " " << side << " " << length;
      }
    }
  }
}

TEST(Diagnostics, PassLightTailsAndFarModes) {
  std::vector<std::function<double(Dice&)>> light{
      [](Dice& dice) { return dice.uniform(); },
      [](Dice& dice) { return dice.normal(); },
      [](Dice& dice) { return -std::log(dice.uniform()); },
      [](Dice& dice) { return std::exp(dice.normal()); },
      [](Dice& dice) { return student(dice, 5); },
      [](Dice& dice) { return dice.below(2); }};
  for (const float share : {0.01F, 0.04F, 0.1F}) {
    for (const float distance : {20.0F, -1000.0F}) {
      light.emplace_back([=](Dice& dice) {
        const float mode = dice.uniform() < share ? distance : 0;
        return mode + dice.normal();
      });
    }
  }
  for (int i = 0; i < std::ssize(light); ++i) {
    for (const int length : {30, 400, 4000, 20000}) {
      EXPECT_FALSE(seems_heavy(light[i], length, i)) << i << " " << length;
    }
  }
}

TEST(Diagnostics, AdmitWhatTheyCannotTell) {
  for (const Draws& draws : {Draws{}, Draws{1, 2, NAN, 4}, Draws{1, 2, INFINITY, 4}}) {
    EXPECT_THAT(diagnose(draws, 1).quantiles, testing::Each(IsNan()));
    EXPECT_THAT(figures(diagnose(draws, 1)), testing::Each(IsNan()));
  }
  for (const Draws& draws : {Draws{2}, Draws{1, 2, 3}}) {
    EXPECT_EQ(diagnose(draws, 1).estimate.mean, 2);
    EXPECT_THAT(figures(diagnose(draws, 1, 5)), testing::Each(IsNan()));
  }
}

TEST(Diagnostics, RefuseSizesThatDoNotFit) {
  const Draws draws(10);
  EXPECT_THAT([&] { diagnose(draws, 3); }, refuses("10 draws do not make 3 chains"));
  EXPECT_THAT([&] { diagnose(draws, 0); }, refuses("0 chains"));
  EXPECT_THAT([&] { diagnose(draws, 2, -1); }, refuses("superchains"));
}

}  // namespace
}  // namespace heatbath::test
