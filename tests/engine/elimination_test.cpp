// infer() against enumeration.

#include <gtest/gtest.h>

#include <cmath>

#include "tests/engine/small_models.hpp"

namespace heatbath::test {
namespace {

TEST(Elimination, MatchesEnumerationOnRandomModels) {
  Dice dice(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const FactorGraph model = random_model(dice);
    InferOptions options{.beta = 0.7 * dice.below(3)};
    if (trial % 2 == 1) options.evidence = {{0, dice.below(model.cardinalities()[0])}};
    Enumeration exact(model, options);
    if (exact.z == 0) {
      EXPECT_THAT([&] { infer(model, options); }, refuses("probability 0"));
      continue;
    }
    for (double& sum : exact.sums.values) sum /= exact.z;
    const Inference found = infer(model, options);
    ASSERT_NEAR(*found.log10_z, std::log10(exact.z), 1e-10) << trial;
    ASSERT_THAT(found.marginals.values,
                testing::Pointwise(testing::DoubleNear(1e-10), exact.sums.values));
    options.task = Task::best;
    ASSERT_NEAR(weight_of(model, options, infer(model, options).assignment) / exact.greatest, 1,
                1e-10);
  }
}

TEST(Elimination, TakesAHubAndWeightsFarBeyondADouble) {
  constexpr int kLeaves = 20000;
  QuadraticEnergy star{QuadraticEnergy::Domain::spin, std::vector<double>(kLeaves + 1)};
  star.linear[0] = -0.5;
  for (int leaf = 1; leaf <= kLeaves; ++leaf) star.edges.push_back({0, leaf, 2});
  const Inference found = infer(FactorGraph(star));
  EXPECT_NEAR(*found.log10_z,
              std::log10(2 * std::cosh(0.5)) + kLeaves * std::log10(2 * std::cosh(2)), 1e-6);
  EXPECT_NEAR(2 * found.marginals[7][1] - 1, -std::tanh(0.5) * std::tanh(2), 1e-7);
}

TEST(Elimination, RefusesATightKnot) {
  QuadraticEnergy knot{QuadraticEnergy::Domain::binary, std::vector<double>(40)};
  for (int pair = 0; pair < 40 * 40; ++pair) {
    if (pair / 40 < pair % 40) knot.edges.push_back({pair / 40, pair % 40, 1});
  }
  EXPECT_THAT([&] { infer(FactorGraph(knot), {.method = Method::exact}); },
              refuses("too tightly knit"));
}

}  // namespace
}  // namespace heatbath::test
