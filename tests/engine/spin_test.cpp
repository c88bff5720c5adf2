// The joint chain of spins, flip rate and coupling against enumeration.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <vector>

#include "host/model/spin_field.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

/// A tiny picture, as the bits of a number in reading order.
struct Tiny {
  int width;
  int height;
  unsigned data;

  [[nodiscard]] int sites() const { return width * height; }
  [[nodiscard]] int broken_bonds(unsigned state) const {
    int broken = 0;
    for (int i = 0; i < sites(); ++i) {
      if ((i + 1) % width != 0) broken += static_cast<int>((state >> i ^ state >> (i + 1)) & 1);
      if (i + width < sites()) broken += static_cast<int>((state >> i ^ state >> (i + width)) & 1);
    }
    return broken;
  }
};

/// An outcome is the spins, and on which side of this each of the two log odds lies.
constexpr double kDivide = -1;
constexpr int kSides = 4;
constexpr SpinField::Bounds kBounds{.least_coupling = 0};

/// The integral of p^successes (1 - p)^failures over one side of the divide.
double side_mass(double successes, double trials, double lowest, bool upper) {
  const auto logistic = [](double x) { return 1 / (1 + std::exp(-x)); };
  const double from = logistic(upper ? kDivide : lowest);
  const double step = (logistic(upper ? 0 : kDivide) - from) / 1000;
  double mass = 0;
  for (int i = 0; i < 1000; ++i) {
    const double p = from + (i + 0.5) * step;
    mass += step * std::pow(p, successes) * std::pow(1 - p, trials - successes);
  }
  return mass;
}

std::vector<double> exact_joint(const Tiny& tiny) {
  const double bonds = 2 * tiny.sites() - tiny.width - tiny.height;
  std::vector<double> weights;
  for (unsigned state = 0; state < 1U << tiny.sites(); ++state) {
    for (int side = 0; side < kSides; ++side) {
      weights.push_back(side_mass(std::popcount(state ^ tiny.data), tiny.sites(),
                                  kBounds.least_flip_log_odds, (side & 1) != 0) *
                        side_mass(tiny.broken_bonds(state) / 2.0, bonds / 2,
                                  -4 * kBounds.greatest_coupling, (side & 2) != 0));
    }
  }
  return weights;
}

/// The outcomes of independent replicas.
std::vector<double> sampled_joint(const Tiny& tiny) {
  constexpr int kReplicas = 6000;
  const SpinGrid grid{tiny.width, tiny.height};
  const auto word = [&](int i) { return grid.word(i % tiny.width, i / tiny.width); };
  const auto bit = [&](int i) { return SpinGrid::bit(i % tiny.width); };
  std::vector<std::uint32_t> data(grid.size());
  for (int i = 0; i < tiny.sites(); ++i) data[word(i)] |= (tiny.data >> i & 1) << bit(i);

  const auto backend = fastest_backend();
  SpinField field(*backend, grid, data, kReplicas, kBounds);
  std::vector<double> counts(std::size_t{kSides} << tiny.sites());
  for (std::uint32_t sweep = 0; sweep < 60; ++sweep) field.sweep({1, sweep}, {});
  const auto spins = field.spins();
  const auto parameters = field.parameters();
  for (std::size_t replica = 0; replica < kReplicas; ++replica) {
    unsigned state = 0;
    for (int i = 0; i < tiny.sites(); ++i) {
      state |= (spins[replica * grid.size() + word(i)] >> bit(i) & 1) << i;
    }
    const Parameter* own = &parameters[replica * DrawSpins::kParameters];
    ++counts[state * kSides + (own[DrawSpins::kFlips].value > kDivide ? 1 : 0) +
             (own[DrawSpins::kBonds].value > kDivide ? 2 : 0)];
  }
  return counts;
}

class SpinJoint : public testing::TestWithParam<Tiny> {};

TEST_P(SpinJoint, MatchesEnumeration) {
  const Tiny& tiny = GetParam();
  const std::vector<double> counts = sampled_joint(tiny);
  std::vector<double> weights = exact_joint(tiny);
  EXPECT_GT(chi_square_p(counts, weights), kSignificance);

  // The test can tell: a coupling that is 0.15 too strong is rejected.
  for (unsigned i = 0; i < weights.size(); ++i) {
    weights[i] *= std::exp(-0.3 * tiny.broken_bonds(i / kSides));
  }
  EXPECT_LT(chi_square_p(counts, weights), kSignificance * kSignificance);
}

INSTANTIATE_TEST_SUITE_P(Pictures, SpinJoint,
                         testing::Values(Tiny{3, 3, 0b011'001'110}, Tiny{2, 3, 0b10'01'11},
                                         Tiny{5, 1, 0b10110}),
                         [](const auto& test) {
                           return std::to_string(test.param.width) + "x" +
                                  std::to_string(test.param.height);
                         });

TEST(SpinField, CountsFlipsAndBondsAcrossWordsAndTiles) {
  for (const SpinGrid grid : {SpinGrid{63, 5}, SpinGrid{64, 4}, SpinGrid{131, 350}}) {
    Dice dice(1);
    const auto spin = [&](const std::vector<std::uint32_t>& words, int x, int y) {
      return words[grid.word(x, y)] >> SpinGrid::bit(x) & 1;
    };
    std::vector<std::uint32_t> data(grid.size());
    for (int i = 0; i < grid.width * grid.height; ++i) {
      const int x = i % grid.width;
      data[grid.word(x, i / grid.width)] |= static_cast<unsigned>(dice.below(2))
                                            << SpinGrid::bit(x);
    }
    // After a sweep, the second of two replicas still holds its statistics.
    const auto backend = fastest_backend();
    SpinField field(*backend, grid, data, 2, kBounds);
    field.sweep({1, 0}, {});
    std::vector<std::uint32_t> spins = field.spins();
    spins.erase(spins.begin(), spins.begin() + grid.size());

    std::uint64_t flips = 0;
    std::uint64_t broken = 0;
    for (int i = 0; i < grid.width * grid.height; ++i) {
      const int x = i % grid.width;
      const int y = i / grid.width;
      flips += spin(spins, x, y) ^ spin(data, x, y);
      if (x > 0) broken += spin(spins, x, y) ^ spin(spins, x - 1, y);
      if (y > 0) broken += spin(spins, x, y) ^ spin(spins, x, y - 1);
    }
    const auto parameters = field.parameters();
    EXPECT_EQ(parameters[DrawSpins::kParameters + DrawSpins::kFlips].statistic, flips);
    EXPECT_EQ(parameters[DrawSpins::kParameters + DrawSpins::kBonds].statistic, broken);
  }
}

}  // namespace
}  // namespace heatbath::test
