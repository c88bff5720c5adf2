// ising() against exact values, and its errors against the spread over seeds.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/engine/plain_lattice.hpp"

namespace heatbath::test {
namespace {

const double kCritical = std::log(1 + std::numbers::sqrt2) / 2;

IsingOptions lattice(const std::vector<std::int64_t>& shape, double beta, int sweeps,
                     int chains = 4) {
  IsingOptions options;
  options.shape = shape;
  options.betas = {beta};
  options.effort = {.chains = chains, .warmup = sweeps / 5, .sweeps = sweeps};
  options.run = seeded().run;
  return options;
}

TEST(Ising, GivesTheEnumeratedEnergies) {
  const std::vector<std::pair<std::vector<std::int64_t>, std::array<double, 3>>> table = {
      {{3, 3}, {-1.462122418, -1.678649038, -0.604544193}},
      {{5, 4}, {-1.347063304, -1.720143972, -0.739229561}},
      {{2, 5}, {-1.382378975, -1.597098167, -0.577625921}}};
  for (const auto& [shape, energies] : table) {
    for (int variant = 0; variant < 3; ++variant) {
      IsingOptions options = lattice(shape, 0.4, 20000);
      options.field = variant == 1 ? 0.25 : 0;
      options.boundary = variant == 2 ? Boundary::open : Boundary::periodic;
      const LatticeEstimates estimates = ising(options).estimates.at(0);
      expect_within_errors(estimates.energy, energies[variant], 0.007);
      EXPECT_TRUE(estimates.converged);
    }
  }
  expect_within_errors(ising(lattice({3, 3, 2}, 0.2, 20000)).estimates.at(0).energy, -1.233814968,
                       0.01);
}

TEST(Ising, GivesKaufmansValuesAtTheCriticalPoint) {
  for (const auto& [side, energy, heat] :
       {std::tuple(16, -1.453065, 1.49870), {64, -1.423938, 2.19221}}) {
    const LatticeEstimates estimates =
        ising(lattice({side, side}, kCritical, 50000)).estimates.at(0);
    expect_within_errors(estimates.energy, energy, 0.003);
    expect_within_errors(estimates.specific_heat, heat, 0.08);
  }
}

TEST(Ising, SwendsenWangGivesThemWhereSingleSpinsAreSlow) {
  IsingOptions options = lattice({256, 256}, kCritical, 1000);
  options.algorithm = Algorithm::swendsen_wang;
  const LatticeEstimates estimates = ising(options).estimates.at(0);
  expect_within_errors(estimates.energy, -1.416645, 0.002);
  expect_within_errors(estimates.specific_heat, 2.880, 0.3);
  EXPECT_TRUE(estimates.converged);
}

TEST(Ising, TakesCouplingsWithTheAxisFirstOrLast) {
  const std::vector<double> axis_last{1, -2, 3, 0.5, -1, NAN, NAN, 4, NAN, 1e-3, NAN, NAN};
  const std::vector<double> axis_first{1, 3, -1, NAN, NAN, NAN, -2, 0.5, NAN, 4, 1e-3, NAN};
  IsingOptions options = lattice({2, 3}, 0.3, 100);
  options.boundary = Boundary::open;
  options.couplings = ArrayView{std::span(axis_last), {2, 3, 2}};
  const double energy = ising(options).estimates.at(0).energy.mean;
  options.couplings = ArrayView{std::span(axis_first), {2, 2, 3}};
  EXPECT_EQ(ising(options).estimates.at(0).energy.mean, energy);

  options.boundary = Boundary::periodic;
  EXPECT_THAT([&] { ising(options); }, refuses("coupling at (0, 2) along axis 1"));
  options.shape = {3, 2};
  EXPECT_THAT([&] { ising(options); }, refuses("shape 3x2x2"));
}

TEST(Ising, DrawsOneGlassWhateverTheChains) {
  IsingOptions options = lattice({5, 6}, 0.8, 20000, 1);
  options.couplings = Couplings::glass;
  const Estimate alone = ising(options).estimates.at(0).energy;
  options.effort.chains = 37;
  expect_within_errors(alone, ising(options).estimates.at(0).energy.mean, 0.004);
}

TEST(Ising, GivesOnsagersMagnetizationAtAnOddSize) {
  const double exact = std::pow(1 - std::pow(std::sinh(1.0), -4), 0.125);
  expect_within_errors(ising(lattice({301, 199}, 0.5, 1000)).estimates.at(0).abs_magnetization,
                       exact, 3e-4);
}

TEST(Ising, ScansFreeSpinsAndAChain) {
  IsingOptions options = lattice({400}, 0, 4000);
  options.betas = {0, 0.7};
  const auto estimates = ising(options).estimates;
  expect_within_errors(estimates.at(0).binder, 2.0 / (3 * 400), 0.03);
  expect_within_errors(estimates.at(1).energy, -std::tanh(0.7), 1e-3);

  // Two spins with one bond: |m| is 1 with the probability p, and otherwise 0.
  options = lattice({2}, 0.5, 20000);
  options.boundary = Boundary::open;
  const double p = 1 / (1 + std::exp(-1));
  const LatticeEstimates pair = ising(options).estimates.at(0);
  expect_within_errors(pair.susceptibility, p * (1 - p), 2e-3);
  expect_within_errors(pair.binder, 1 - 1 / (3 * p), 2e-3);
}

TEST(Ising, ReportsErrorsThatMatchTheSpreadOverSeeds) {
  constexpr int kSeeds = 300;
  for (const int chains : {1, 4, 128}) {
    IsingOptions options = lattice({16, 16}, kCritical, std::max(12000 / chains, 200), chains);
    options.effort.warmup = 300;
    std::array<double, 2> actual{};
    std::array<double, 2> reported{};
    for (int seed = 0; seed < kSeeds; ++seed) {
      options.run.seed = seed;
      const LatticeEstimates found = ising(options).estimates.at(0);
      actual[0] += std::pow(found.energy.mean + 1.453065, 2);
      actual[1] += std::pow(found.specific_heat.mean - 1.49870, 2);
      reported[0] += std::pow(found.energy.error, 2);
      reported[1] += std::pow(found.specific_heat.error, 2);
    }
    // The root mean square of 300 normal errors is uncertain by 4%.
    for (const int i : {0, 1}) EXPECT_NEAR(std::sqrt(actual[i] / reported[i]), 1, 0.15) << chains;
  }
}

TEST(Ising, DoesNotVouchForAQuenchOrAShortRun) {
  IsingOptions quench = lattice({256, 256}, 0.8, 300);
  quench.start = Start::random;
  const LatticeEstimates stuck = ising(quench).estimates.at(0);
  EXPECT_FALSE(stuck.converged);
  EXPECT_GT(stuck.energy.rhat, 1.1);
  EXPECT_FALSE(ising(lattice({8, 8}, 0.1, 5)).estimates.at(0).converged);
}

TEST(Ising, DoesNotVouchForAnOrderedStartThatItCannotLeave) {
  EXPECT_FALSE(ising(lattice({100000}, 6, 500)).estimates.at(0).converged);
  EXPECT_FALSE(ising(lattice({3, 50000}, 2, 500)).estimates.at(0).converged);

  std::vector<float> layers(std::size_t{8} * 16 * 16 * 3, 1);
  for (std::size_t i = 0; i < layers.size(); i += 3) layers[i] = 0;
  IsingOptions options = lattice({8, 16, 16}, 0.7, 2000, 16);
  options.couplings = ArrayView{std::span<const float>(layers), {8, 16, 16, 3}};
  EXPECT_FALSE(ising(options).estimates.at(0).converged);
}

TEST(Ising, TemperingKeepsEveryBetaExact) {
  const PlainLattice plain({.lengths = {3, 4}, .kind = Variant::weighted, .biased = true});
  for (const int chains : {1, 5, 40}) {
    IsingOptions options = plain.ising_options(0);
    options.betas = {0.4, 0, 1.5, 0.2, 0.8};
    options.tempering = true;
    options.effort = {.chains = chains, .warmup = 100, .sweeps = 100000 / chains};
    const IsingResult result = ising(options);
    for (const LatticeEstimates& found : result.estimates) {
      const std::vector<double> joint = plain.joint(found.beta);
      double exact = 0;
      for (int i = 0; i < std::ssize(joint); ++i) exact += joint[i] * plain.energy(plain.state(i));
      expect_within_errors(found.energy, exact / 12, 0.003);
    }
    EXPECT_EQ(result.estimates.at(2).beta, 1.5);
    EXPECT_THAT(result.swap_rates, testing::Each(testing::DoubleNear(0.5, 0.3)));
  }
}

TEST(Ising, TemperingFreesAColdGlass) {
  IsingOptions options = lattice({5, 5, 5}, 0, 6000);
  options.betas = {2.5, 1.8, 1.35, 1.05, 0.85, 0.7, 0.55, 0.4};
  options.couplings = Couplings::glass;
  const LatticeEstimates stuck = ising(options).estimates.at(0);
  options.tempering = true;
  const LatticeEstimates freed = ising(options).estimates.at(0);
  EXPECT_FALSE(stuck.converged);
  EXPECT_TRUE(freed.converged);
  EXPECT_LT(freed.energy.mean, stuck.energy.mean);
}

TEST(Ising, KeepsTheStateAndFollowsTheField) {
  IsingOptions options = lattice({5, 70, 3}, 50, 10);
  options.field = -1;
  options.keep_state = true;
  const IsingResult result = ising(options);
  EXPECT_EQ(result.state, std::vector<std::int8_t>(1050, -1));
  EXPECT_EQ(result.estimates.at(0).energy.mean, -4);
}

TEST(Ising, RefusesBadModels) {
  const auto of = [](const IsingOptions& options) { return [options] { ising(options); }; };
  EXPECT_THAT(of(lattice({}, 1, 1)), refuses("1 to 3 axes"));
  EXPECT_THAT(of(lattice({4, 0}, 1, 1)), refuses("4x0"));
  EXPECT_THAT(of(lattice({2, 2, 2, 2}, 1, 1)), refuses("1 to 3 axes"));
  EXPECT_THAT(of(lattice({1 << 20, 1 << 20, 2}, 1, 1)), refuses("2^40 sites"));
  EXPECT_THAT(of(lattice({1 << 20, 1 << 20}, 1, 1, 15)), refuses("GiB of memory"));
  EXPECT_THAT(of(lattice({4}, NAN, 1)), refuses("beta"));
  IsingOptions one_rung = lattice({4}, 1, 1);
  one_rung.tempering = true;
  EXPECT_THAT(of(one_rung), refuses("two betas"));
  EXPECT_THAT(of(lattice({4}, -1, 1)), refuses("beta"));
}

}  // namespace
}  // namespace heatbath::test
