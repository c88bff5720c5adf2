// Every lattice's update and counts, against enumeration and against plain loops.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "host/lattice/measurements.hpp"
#include "tests/engine/plain_lattice.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

using enum Variant::Kind;

std::vector<double> sampled_joint(const PlainLattice& plain, double beta, std::uint32_t sweeps) {
  constexpr int kChains = 40000;
  const auto backend = fastest_backend();
  const auto field = plain.field(*backend, beta, kChains);
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) field->sweep({1, sweep});
  std::vector<double> counts(static_cast<std::size_t>(std::pow(plain.labels(), plain.sites())));
  for (int chain = 0; chain < kChains; ++chain) {
    const Labels state = field->labels(0, chain);
    ++counts[std::accumulate(state.rbegin(), state.rend(), 0, [&](int number, int label) {
      return number * plain.labels() + label;
    })];
  }
  return counts;
}

class SmallLattice : public testing::TestWithParam<Variant> {};

TEST_P(SmallLattice, MatchesEnumeration) {
  const Variant& variant = GetParam();
  const double beta = (variant.kind == potts ? 0.6 : 0.2) / (variant.diagonals ? 3 : 1);
  const PlainLattice plain(variant);
  const std::vector<double> counts = sampled_joint(plain, beta, 40);
  const std::vector<double> exact = plain.joint(beta);
  for (std::size_t i = 0; i < exact.size(); ++i) ASSERT_TRUE(exact[i] > 0 || counts[i] == 0) << i;
  EXPECT_GT(chi_square_p(counts, exact), kSignificance);
  EXPECT_LT(chi_square_p(counts, plain.joint(1.5 * beta)), kSignificance * kSignificance);
}

INSTANTIATE_TEST_SUITE_P(
    Of, SmallLattice,
    testing::ValuesIn(std::vector<Variant>{
        {.lengths = {1}, .biased = true},
        {{2}},
        {{7}},
        {.lengths = {6}, .open = true},
        {{3, 3}},
        {{4, 2}},
        {.lengths = {2, 5}, .biased = true},
        {.lengths = {3, 1, 3}, .open = true, .biased = true},
        {{3, 3}, glass},
        {.lengths = {2, 4}, .kind = glass, .open = true, .biased = true},
        {{2, 3, 2}},
        {.lengths = {2, 2, 2}, .open = true},
        {.lengths = {2, 2, 3}, .kind = glass, .biased = true},
        {{3, 3}, weighted},
        {.lengths = {2, 2, 2}, .kind = weighted, .open = true, .biased = true},
        {.lengths = {3, 3}, .clusters = true},
        {.lengths = {2, 4}, .open = true, .biased = true, .clusters = true},
        {.lengths = {3, 2}, .kind = potts, .labels = 3, .clusters = true},
        {.lengths = {3, 3}, .kind = potts, .diagonals = true, .clusters = true},
        {{3, 2}, potts, 3},
        {.lengths = {3}, .kind = potts, .labels = 8, .biased = true},
        {.lengths = {2}, .kind = potts, .labels = 19, .open = true, .biased = true},
        {.lengths = {3, 3}, .kind = potts, .biased = true, .diagonals = true},
        {.lengths = {2, 2, 2}, .kind = potts, .open = true, .diagonals = true},
        {.lengths = {2, 2}, .kind = linear, .labels = 5, .open = true, .biased = true},
        {{2}, quadratic, 21},
        {.lengths = {2, 3}, .kind = table, .labels = 3, .open = true, .diagonals = true},
        {.lengths = {3}, .kind = table, .labels = 10, .biased = true}}),
    testing::PrintToStringParamName());

TEST(Lattices, DrawUniformlyAtInfiniteTemperature) {
  for (const Variant& variant :
       std::vector<Variant>{{{3, 3}},
                            {{3, 3}, weighted},
                            {{1}, potts, 255},
                            {{1}, potts, 256},
                            {{2, 2}, linear, 5},
                            {.lengths = {3}, .kind = potts, .labels = 7, .clusters = true}}) {
    const std::vector<double> counts = sampled_joint(PlainLattice(variant), 0, 1);
    EXPECT_GT(chi_square_p(counts, std::vector<double>(counts.size(), 1)), kSignificance)
        << variant;
  }
}

/// For each distance along a bond: the sum of the bonds' costs less their means given every other
/// site, which has mean 0, and its variance.
using Residuals = std::map<std::int64_t, std::array<double, 2>>;

void add_residuals(const PlainLattice& plain, double beta, const Labels& state, Residuals& sums) {
  const int labels = plain.labels();
  const auto for_each_end = [&](const auto& visit) {
    for (const PlainLattice::Bond& bond : plain.bonds()) {
      visit(bond.a, bond.b, bond.weight);
      visit(bond.b, bond.a, bond.weight);
    }
  };
  std::vector<double> weights(plain.sites() * labels);
  for_each_end([&](std::int64_t site, std::int64_t other, double weight) {
    for (int k = 0; k < labels; ++k)
      weights[site * labels + k] += weight * plain.pair(k, state[other]);
  });
  for (std::int64_t i = 0; i < std::ssize(weights); ++i) {
    weights[i] = std::exp(-beta * weights[i] -
                          plain.site_cost(i / labels, static_cast<int>(i % labels), beta));
  }
  for_each_end([&](std::int64_t site, std::int64_t other, double weight) {
    std::array<double, 3> moments{};
    for (int k = 0; k < labels; ++k) {
      const double cost = weight * plain.pair(k, state[other]);
      const double chance = weights[site * labels + k];
      moments = {moments[0] + chance, moments[1] + chance * cost,
                 moments[2] + chance * cost * cost};
    }
    const double mean = moments[1] / moments[0];
    auto& [sum, variance] = sums[other - site];
    sum += weight * plain.pair(state[site], state[other]) - mean;
    variance += moments[2] / moments[0] - mean * mean;
  });
}

void expect_counted_and_balanced(const Variant& variant, double beta, int chains) {
  const PlainLattice plain(variant);
  const auto backend = fastest_backend();
  const auto field = plain.field(*backend, beta, chains);
  for (std::uint32_t sweep = 0; sweep < 25; ++sweep) field->sweep({1, sweep});
  Measurements measurements(*field);
  measurements.take(/*kept=*/true);
  const LatticeEstimates measured = measurements.estimates().at(0);

  const auto sites = static_cast<double>(plain.sites());
  double energy = 0;
  double order = 0;
  Residuals residuals;
  for (int chain = 0; chain < chains; ++chain) {
    const Labels state = field->labels(0, chain);
    std::vector<double> shares(plain.labels());
    for (const int label : state) shares.at(label) += 1 / sites;
    energy += plain.energy(state) / sites / chains;
    order += (plain.labels() * std::ranges::max(shares) - 1) / (plain.labels() - 1) / chains;
    add_residuals(plain, beta, state, residuals);
  }
  EXPECT_NEAR(measured.energy.mean, energy, 1e-5) << variant;
  EXPECT_NEAR(measured.abs_magnetization.mean, order, 1e-9) << variant;
  for (const auto& [distance, totals] : residuals) {
    EXPECT_LE(std::abs(totals[0]), 5.5 * std::sqrt(totals[1]) + 1e-6) << variant << distance;
  }
}

/// Shapes that cross words, strips and tiles, with every kind of boundary and bond.
class LargeLattice : public testing::TestWithParam<Variant> {};

TEST_P(LargeLattice, IsCountedRightAndBalancesEachSiteWithItsNeighbours) {
  const double beta = GetParam().diagonals ? 0.06 : 0.15;
  expect_counted_and_balanced(GetParam(), beta, 1);
  expect_counted_and_balanced(GetParam(), beta, 11);
}

INSTANTIATE_TEST_SUITE_P(
    Of, LargeLattice,
    testing::ValuesIn(std::vector<Variant>{
        {{40001}},
        {{64, 64}},
        {{256, 1030}},
        {{131, 67}},
        {.lengths = {63, 523}, .kind = glass, .biased = true},
        {.lengths = {70, 300}, .kind = glass, .open = true},
        {{127, 5, 33}},
        {{66, 6, 34}, weighted},
        {.lengths = {35, 129, 4}, .open = true, .biased = true},
        {.lengths = {101, 150}, .biased = true, .clusters = true},
        {.lengths = {21, 20, 23}, .kind = potts, .labels = 5, .clusters = true},
        {.lengths = {99, 210}, .kind = potts, .labels = 16, .open = true, .biased = true},
        {.lengths = {15, 17, 19}, .kind = potts, .labels = 3, .diagonals = true},
        {.lengths = {33, 40}, .kind = linear, .labels = 256, .biased = true},
        {.lengths = {65, 91}, .kind = quadratic, .labels = 11, .open = true, .diagonals = true},
        {.lengths = {18, 13, 30}, .kind = table, .labels = 9, .biased = true}}),
    testing::PrintToStringParamName());

TEST(Lattices, OfRandomShapesAreCountedRightAndBalanced) {
  Dice dice(1);
  const auto coin = [&] { return dice.below(2) == 1; };
  for (int trial = 0; trial < 300; ++trial) {
    Variant variant{.lengths = std::vector<std::int64_t>(1 + dice.below(3)),
                    .kind = static_cast<Variant::Kind>(dice.below(7)),
                    .open = coin(),
                    .biased = coin()};
    const int longest = std::array{300, 40, 11}[variant.lengths.size() - 1];
    for (std::int64_t& length : variant.lengths) length = 1 + dice.below(coin() ? longest : 5);
    if (variant.kind >= potts) variant.labels = 2 + dice.below(10);
    variant.diagonals = variant.kind >= potts && variant.lengths.size() > 1 && coin();
    variant.clusters =
        coin() && (variant.kind == ferromagnet || (variant.kind == potts && !variant.biased));
    expect_counted_and_balanced(variant, variant.diagonals ? 0.03 : 0.1, 1 + dice.below(20));
  }
}

}  // namespace
}  // namespace heatbath::test
