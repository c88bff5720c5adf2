// The kernels of graphs: the joint distribution of independent chains against enumeration.

#include <gtest/gtest.h>

#include "host/infer/graph_field.hpp"
#include "tests/engine/small_models.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

struct Sweeping {
  bool blocks = false;
  int chains = 1008;
  std::vector<double> betas{1};
  double coldness = 1;
};

/// The p-value of the coldest states that are allowed, and a check of their energies on the way.
double joint_p(const FactorGraph& model, const Sweeping& how) {
  constexpr int kSweeps = 40;
  constexpr int kDraws = 30'000;
  const GraphProblem problem(model, {});
  const SweepDesign design(ProblemGraph(problem), {.blocks = how.blocks});
  const auto backend = fastest_backend();
  GraphField field(*backend, design, design.whole_groups(how.chains));
  field.set_betas(how.betas);
  const Enumeration exact(model, {});
  std::vector<double> counts(exact.joint.size());
  for (std::uint32_t sweep = 0; sweep < 1U * kDraws / field.chains() * kSweeps; ++sweep) {
    field.sweep({1, sweep}, sweep % kSweeps == 0 ? 0 : how.coldness);
    field.weigh(0);
    if (sweep % kSweeps + 1 < kSweeps) {
      field.swap({1, sweep});
      continue;
    }
    const Snapshot ends = field.snapshot();
    const std::vector<double> energies = field.energies();
    for (int chain = 0; chain < field.chains(); ++chain) {
      const std::vector<int> states = ends.states(chain);
      const double log = problem.log_weight(states);
      EXPECT_EQ(ends.is_allowed(chain), log > -HUGE_VAL);
      if (log == -HUGE_VAL) continue;
      EXPECT_NEAR(field.top() - energies[energies.size() - field.chains() + chain], log, 1e-5);
      int place = 0;
      for (int v = model.variables(); v-- > 0;) {
        place = place * model.cardinalities()[v] + problem.model_states[v][states[v]];
      }
      ++counts[place];
    }
  }
  return chi_square_p(counts, exact.joint);
}

/// Tables on these scopes, with the share `zeros` of their entries 0.
FactorGraph tables_on(const std::vector<int>& cardinalities,
                      const std::vector<std::vector<int>>& scopes, double zeros = 0) {
  Dice dice(3);
  FactorGraph model(cardinalities);
  for (const std::vector<int>& scope : scopes) {
    std::vector<double> table(model.table_size(scope));
    for (double& entry : table) entry = dice.uniform() < zeros ? 0 : std::exp(0.6 * dice.normal());
    model.add_factor(scope, table);
  }
  return model;
}

FactorGraph all_pairs(int variables) {
  std::vector<std::vector<int>> scopes{{2}, {0, 1}};
  for (int u = 0; u < variables; ++u) {
    for (int v = 0; v < u; ++v) scopes.push_back({u, v});
  }
  return tables_on(std::vector(variables + 1, 2), scopes);
}

FactorGraph mixed(double zeros) {
  return tables_on({3, 2, 1, 4, 2, 14}, {{3, 0, 1}, {4, 2, 3}, {1, 4}, {5, 3, 0}, {0}, {}}, zeros);
}

TEST(GraphSweep, QuadraticSitesAtBothDepths) {
  EXPECT_GT(joint_p(all_pairs(6), {.chains = 960}), kSignificance);
  EXPECT_GT(joint_p(all_pairs(6), {.chains = 1024}), kSignificance);
}

TEST(GraphSweep, SingleSitesOfTables) { EXPECT_GT(joint_p(mixed(0), {}), kSignificance); }

TEST(GraphSweep, BlocksWithVariablesCutOut) {
  EXPECT_GT(joint_p(all_pairs(12), {.blocks = true}), kSignificance);
  EXPECT_GT(joint_p(mixed(0), {.blocks = true}), kSignificance);
}

TEST(GraphSweep, WhatBreaksNoConstraintIsExact) {
  EXPECT_GT(joint_p(mixed(0.12), {.blocks = true}), kSignificance);
  const FactorGraph cut = tables_on(
      {5, 6, 4, 5, 6}, {{0, 1, 2}, {3, 0}, {4, 1}, {2, 3}, {4, 2}, {3, 1}, {0, 4}, {3, 4}}, 0.1);
  EXPECT_GT(joint_p(cut, {.blocks = true}), kSignificance);
}

TEST(GraphSweep, SwapsKeepTheColdestDistribution) {
  for (const int chains : {960, 1024}) {
    EXPECT_GT(joint_p(all_pairs(6), {.chains = chains, .betas = {0.2, 0.5, 1}}), kSignificance);
  }
  EXPECT_GT(joint_p(mixed(0.12), {.betas = {0.1, 0.3, 1}}), kSignificance);
}

TEST(GraphSweep, ASlightlyWrongBetaIsSeen) {
  EXPECT_LT(joint_p(all_pairs(6), {.coldness = 1.06}), kSignificance * kSignificance);
  EXPECT_LT(joint_p(mixed(0), {.blocks = true, .coldness = 1.15}), kSignificance * kSignificance);
}

}  // namespace
}  // namespace heatbath::test
