// ising() against exact values, and its errors against the spread over seeds.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/engine/fixtures.hpp"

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

void expect_within_errors(const Estimate& estimate, double exact, double largest_error) {
  EXPECT_NEAR(estimate.mean, exact, 4 * estimate.error);
  EXPECT_LT(estimate.error, largest_error);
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
      const IsingEstimates estimates = ising(options).estimates.at(0);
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
    const IsingEstimates estimates = ising(lattice({side, side}, kCritical, 50000)).estimates.at(0);
    expect_within_errors(estimates.energy, energy, 0.003);
    expect_within_errors(estimates.specific_heat, heat, 0.08);
  }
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
  const IsingEstimates pair = ising(options).estimates.at(0);
  expect_within_errors(pair.susceptibility, p * (1 - p), 2e-3);
  expect_within_errors(pair.binder, 1 - 1 / (3 * p), 2e-3);
}

TEST(Ising, ReportsErrorsThatMatchTheSpreadOverSeeds) {
  constexpr int kSeeds = 150;
  for (const int chains : {1, 4}) {
    IsingOptions options = lattice({16, 16}, kCritical, 16000 / chains, chains);
    double energy = 0;
    double heat = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
      options.run.seed = seed;
      const IsingEstimates found = ising(options).estimates.at(0);
      energy += std::pow((found.energy.mean + 1.453065) / found.energy.error, 2) / kSeeds;
      heat +=
          std::pow((found.specific_heat.mean - 1.49870) / found.specific_heat.error, 2) / kSeeds;
    }
    // The root mean square of 150 normal scores has a standard deviation of 0.06.
    EXPECT_NEAR(std::sqrt(energy), 1, 0.2) << chains;
    EXPECT_NEAR(std::sqrt(heat), 1, 0.2) << chains;
  }
}

TEST(Ising, DoesNotVouchForAQuenchOrAShortRun) {
  IsingOptions quench = lattice({256, 256}, 0.8, 300);
  quench.start = Start::random;
  const IsingEstimates stuck = ising(quench).estimates.at(0);
  EXPECT_FALSE(stuck.converged);
  EXPECT_GT(stuck.energy.rhat, 1.1);
  EXPECT_FALSE(ising(lattice({8, 8}, 0.1, 5)).estimates.at(0).converged);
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
  EXPECT_THAT(of(lattice({4}, -1, 1)), refuses("beta"));
}

}  // namespace
}  // namespace heatbath::test
