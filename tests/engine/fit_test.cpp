#include "heatbath/fit.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "heatbath/error.hpp"
#include "heatbath/model_file.hpp"
#include "host/infer/odometer.hpp"

namespace heatbath {
namespace {

using Domain = QuadraticEnergy::Domain;

std::vector<int> states_of(const FactorGraph& model, std::size_t assignment) {
  std::vector<int> states;
  for (const int cardinality : model.cardinalities()) {
    states.push_back(static_cast<int>(assignment % cardinality));
    assignment /= cardinality;
  }
  return states;
}

/// The probability of every assignment.
std::vector<double> joint_of(const FactorGraph& model) {
  const std::vector<int>& sizes = model.cardinalities();
  const FactorGraph tables = FactorGraph::parse(model_file(model, ModelFormat::uai));
  std::vector<double> joint(std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies()), 1);
  for (std::size_t i = 0; i < joint.size(); ++i) {
    const std::vector<int> states = states_of(model, i);
    for (std::size_t t = 0; t < tables.scopes().size(); ++t)
      joint[i] *= tables.tables()[t][place_in(tables.scopes()[t], sizes, states)];
  }
  const double total = std::reduce(joint.begin(), joint.end());
  for (double& chance : joint) chance /= total;
  return joint;
}

/// Each assignment as often as expected, so that the only error is rounding's.
Samples ideal_samples(const FactorGraph& model, double size) {
  Samples samples{.states = std::vector<std::vector<int>>(model.variables())};
  const std::vector<double> joint = joint_of(model);
  for (std::size_t i = 0; i < joint.size(); ++i) {
    for (int v = 0; const int state : states_of(model, i)) {
      std::vector<int>& column = samples.states[v++];
      column.insert(column.end(), std::lround(size * joint[i]), state);
    }
  }
  return samples;
}

double total_variation(const FactorGraph& first, const FactorGraph& second) {
  const std::vector<double> joint = joint_of(first);
  return std::transform_reduce(joint.begin(), joint.end(), joint_of(second).begin(), 0.0,
                               std::plus(), [](double p, double q) { return std::abs(p - q) / 2; });
}

/// Unsorted scopes on a loop, an empty one, a variable with one state, and one in no factor.
FactorGraph mixed_tables() {
  FactorGraph model({2, 3, 4, 1, 2, 2});
  std::mt19937 random(1);
  for (const auto& scope : std::vector<std::vector<int>>{{2, 0, 1}, {4, 3, 2}, {0, 4}, {1}, {}}) {
    std::vector<double> table(model.table_size(scope));
    for (double& entry : table) entry = 1 + static_cast<double>(random() % 5);
    model.add_factor(scope, table);
  }
  return model;
}

FactorGraph quadratic(Domain domain) {
  return FactorGraph({domain,
                      {0.3, -0.5, 0, 0.2, -0.1},
                      {{0, 1, 0.6}, {0, 2, -0.4}, {1, 2, 0.25}, {2, 3, -0.7}, {0, 3, 0}}});
}

class EveryFit : public testing::TestWithParam<FitMethod> {
 protected:
  static Fitted fitted(const FactorGraph& structure, const Samples& samples, int threads = 1) {
    return fit(structure, samples, {.method = GetParam(), .run = {.seed = 1, .threads = threads}});
  }
};

INSTANTIATE_TEST_SUITE_P(Method, EveryFit,
                         testing::Values(FitMethod::pseudo, FitMethod::exact, FitMethod::chains));

TEST_P(EveryFit, RecoversAQuadraticEnergy) {
  for (const Domain domain : {Domain::spin, Domain::binary}) {
    const FactorGraph truth = quadratic(domain);
    const Fitted result = fitted(truth, ideal_samples(truth, 3e4));
    const QuadraticEnergy& energy = *result.model.quadratic();
    EXPECT_TRUE(result.converged);
    EXPECT_EQ(energy.domain, domain);
    EXPECT_THAT(energy.linear,
                testing::Pointwise(testing::DoubleNear(0.01), truth.quadratic()->linear));
    for (std::size_t i = 0; i < energy.edges.size(); ++i)
      EXPECT_NEAR(energy.edges[i].weight, truth.quadratic()->edges[i].weight, 0.01);
  }
}

TEST_P(EveryFit, RecoversTablesWithTheSameBytesOnAnyThreads) {
  const FactorGraph truth = mixed_tables();
  const Samples samples = ideal_samples(truth, 3e4);
  const Fitted result = fitted(truth, samples);
  EXPECT_TRUE(result.converged);
  EXPECT_EQ(result.distinct_samples, 96);
  EXPECT_EQ(result.model.scopes(), truth.scopes());
  EXPECT_LT(total_variation(result.model, truth), 0.003);
  EXPECT_EQ(fitted(truth, samples, 3).model, result.model);
}

TEST_P(EveryFit, GivesStatesThatAreNeverSeenASmallChance) {
  FactorGraph truth({30, 30});
  std::vector<double> table(900);
  table[0] = table[1] = table[30] = 1;
  table[31] = 2;
  truth.add_factor(std::vector{0, 1}, table);
  const Fitted result = fitted(truth, ideal_samples(truth, 1e4));
  EXPECT_TRUE(result.converged);
  EXPECT_EQ(result.unseen_entries, 896);
  EXPECT_GT(std::ranges::min(result.model.tables().values), 0);
  EXPECT_LT(total_variation(result.model, truth), 0.003);
}

TEST(Fit, WeighsTiedVariablesOrSaysThatItCannot) {
  FactorGraph truth({2, 2, 2});
  truth.add_factor(std::vector{0, 1}, std::vector{1.0, 0.0, 0.0, 3.0});
  truth.add_factor(std::vector{1, 2}, std::vector{1.0, 2.0, 4.0, 1.0});
  const Samples samples = ideal_samples(truth, 1e4);
  const FactorGraph spins({Domain::spin, {0, 0, 0}, {{0, 1, 1}, {1, 2, 1}}});
  for (const FactorGraph& structure : {truth, spins}) {
    const Fitted by_default = fit(structure, samples);
    EXPECT_TRUE(by_default.converged);
    EXPECT_LT(total_variation(by_default.model, truth), 0.001);
    const Fitted pseudo = fit(structure, samples, {.method = FitMethod::pseudo});
    EXPECT_FALSE(pseudo.converged);
    EXPECT_THAT(pseudo.tied, testing::ElementsAre(0, 1));
  }
}

/// All spins agree but for a few, and no single one can lead the others from one sign to the other.
FactorGraph two_modes() {
  QuadraticEnergy energy{Domain::spin, std::vector(10, 0.04)};
  for (int v = 0; v < 10; ++v) {
    for (int u = 0; u < v; ++u) energy.edges.push_back({u, v, -0.33});
  }
  return FactorGraph(energy);
}

TEST(Fit, TempersChainsThatDoNotMixAndSaysIfTheyStillDoNot) {
  const FactorGraph truth = two_modes();
  const Samples samples = ideal_samples(truth, 1e4);
  FitOptions options{.method = FitMethod::chains, .run = {.seed = 1}};
  const Fitted result = fit(truth, samples, options);
  EXPECT_TRUE(result.converged) << *result.mismatch;
  EXPECT_GT(result.rungs, 1);
  EXPECT_LT(total_variation(result.model, truth), 0.01);

  options.effort = {.chains = 16, .warmup = 0, .sweeps = 1};
  EXPECT_FALSE(fit(truth, samples, options).converged);
}

TEST(Fit, TestsThePseudoLikelihoodWithChainsWhereEliminationIsDear) {
  constexpr int kSpins = 20;
  QuadraticEnergy all_pairs{Domain::spin, std::vector<double>(kSpins)};
  Samples coins;
  std::mt19937 random(1);
  for (int v = 0; v < kSpins; ++v) {
    for (int u = 0; u < v; ++u) all_pairs.edges.push_back({u, v, 1});
    for (int& state : coins.states.emplace_back(2000)) state = static_cast<int>(random() % 2);
  }
  const Fitted result = fit(FactorGraph(all_pairs), coins, {.run = {.seed = 1}});
  EXPECT_EQ(result.method, FitMethod::pseudo);
  EXPECT_LT(result.mismatch.value(), 2);
  for (const auto& edge : result.model.quadratic()->edges) EXPECT_NEAR(edge.weight, 0, 0.1);

  // The test has the second half of the progress.
  const auto until_test = [](double share) { return share < 0.51; };
  const Fitted untested =
      fit(FactorGraph(all_pairs), coins, {.run = {.seed = 1, .progress = until_test}});
  EXPECT_EQ(untested.model, result.model);
  EXPECT_FALSE(untested.converged);
}

TEST(Fit, GivesTheSameBytesOnEveryInstructionSet) {
  for (const FactorGraph& truth : {mixed_tables(), quadratic(Domain::spin)}) {
    const auto on = [&](const std::string& simd) {
      const FitOptions options{
          .method = FitMethod::chains, .effort = {.sweeps = 40}, .run = {.seed = 1, .simd = simd}};
      return fit(truth, ideal_samples(truth, 1e3), options).model;
    };
    EXPECT_EQ(on(instruction_sets().front()), on("scalar"));
  }
}

TEST(Fit, ReportsTheLikelihoodsOfIndependentVariables) {
  const FactorGraph structure({Domain::spin, {0, 0}, {}});
  const Fitted result = fit(structure, {{{0, 1, 1, 1}, {0, 0, 1, 1}}}, {.penalty = 1e-6});
  const double expected = 0.25 * std::log(0.25) + 0.75 * std::log(0.75) + std::log(0.5);
  EXPECT_NEAR(*result.log_likelihood, expected, 1e-6);
  EXPECT_NEAR(result.log_pseudo_likelihood, expected, 1e-6);
}

TEST(Fit, StopsWhenToldAndRefusesSamplesOfAnotherModel) {
  const FactorGraph truth = mixed_tables();
  const Fitted stopped = fit(truth, ideal_samples(truth, 1e3), {.run = {.time_limit = 1e-9}});
  EXPECT_FALSE(stopped.converged);
  EXPECT_EQ(stopped.run.ending, Ending::time_limit);
  EXPECT_THROW(fit(truth, {{{0}}}), InputError);
  EXPECT_THROW(fit(FactorGraph({2}), {{{2}}}), InputError);
  EXPECT_THROW(fit(FactorGraph({2, 2}), {{{0}, {}}}), InputError);
}

}  // namespace
}  // namespace heatbath
