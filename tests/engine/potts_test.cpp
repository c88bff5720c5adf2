// potts() and best_labelling() against exact values.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/engine/plain_lattice.hpp"

namespace heatbath::test {
namespace {

std::vector<double> exact_marginals(const PlainLattice& plain, double beta) {
  std::vector<double> marginals(plain.sites() * plain.labels());
  const std::vector<double> joint = plain.joint(beta);
  for (int number = 0; number < std::ssize(joint); ++number) {
    const Labels state = plain.state(number);
    for (int site = 0; site < plain.sites(); ++site) {
      marginals[site * plain.labels() + state[site]] += joint[number];
    }
  }
  return marginals;
}

TEST(Potts, GivesTheEnumeratedMarginalsAndAnHonestErrorForThem) {
  const PlainLattice plain(
      {.lengths = {2, 3}, .kind = Variant::linear, .labels = 4, .biased = true});
  const std::vector<double> exact = exact_marginals(plain, 0.3);
  for (const int chains : {1, 3, 40, 5000}) {
    PottsOptions options = plain.potts_options(0.3);
    options.keep_marginals = true;
    options.effort = {.chains = chains, .warmup = 20, .sweeps = 20000 / chains};
    double squares = 0;
    double reported = 0;
    for (int seed = 0; seed < 16; ++seed) {
      options.run.seed = seed;
      const PottsResult result = potts(options);
      EXPECT_TRUE(result.marginals_converged);
      for (std::size_t i = 0; i < exact.size(); ++i) {
        squares += std::pow(result.marginals.at(i) - exact[i], 2) / 6;
        ASSERT_EQ(result.marginals[i] == 0, exact[i] == 0);
      }
      reported += std::pow(result.marginal_error.value(), 2);
    }
    EXPECT_LT(std::sqrt(squares / 16), 0.015) << chains;
    EXPECT_NEAR(std::sqrt(reported / squares), 1, 0.35) << chains;
  }
}

TEST(Potts, DoubtsTheMarginalsOfFrozenChainsUntilTemperingFreesThem) {
  const PlainLattice plain({.lengths = {4, 4}, .kind = Variant::potts, .labels = 3});
  PottsOptions options = plain.potts_options(4);
  options.keep_marginals = true;
  options.effort = {.chains = 4, .warmup = 500, .sweeps = 10000};
  EXPECT_FALSE(potts(options).marginals_converged);

  options.betas = {4, 0.5, 0.8, 1.1, 1.6};
  options.tempering = true;
  const PottsResult freed = potts(options);
  EXPECT_TRUE(freed.marginals_converged);
  EXPECT_THAT(freed.marginals, testing::Each(testing::FloatNear(1.0F / 3, 0.05F)));
  EXPECT_LT(freed.estimates.at(0).energy.mean, 1e-3);
}

TEST(Potts, NeverVouchesForTheMarginalsOfStuckChains) {
  std::vector<float> costs(std::size_t{16} * 16 * 2);
  for (std::size_t i = 1; i < costs.size(); i += 2) costs[i] = 0.01F;
  for (int seed = 0; seed < 40; ++seed) {
    PottsOptions options = PlainLattice({{16, 16}, Variant::potts}).potts_options(1.4);
    if (seed % 2 == 1) options.unary = {std::span<const float>(costs), {16, 16, 2}};
    options.keep_marginals = true;
    options.effort = {.chains = seed % 2 == 1 ? 16 : 2, .warmup = 2000, .sweeps = 1000};
    options.run.seed = seed;
    EXPECT_FALSE(potts(options).marginals_converged) << seed;
  }
}

// Two labels are spins, with twice the beta and an energy of 1 + e / 2.
TEST(Potts, WithTwoLabelsGivesKaufmansValues) {
  for (const bool clusters : {false, true}) {
    PottsOptions options =
        PlainLattice({.lengths = {16, 16}, .kind = Variant::potts, .clusters = clusters})
            .potts_options(std::log(1 + std::numbers::sqrt2));
    options.effort = {.chains = 16, .warmup = 1000, .sweeps = 10000};
    const LatticeEstimates found = potts(options).estimates.at(0);
    expect_within_errors(found.energy, 1 - 1.453065 / 2, 0.002);
    expect_within_errors(found.specific_heat, 1.49870, 0.02);
  }
}

TEST(Potts, StaysExactWhereSinglePrecisionWouldNot) {
  // A huge offset, a strong bond, and a label that only that bond makes likely.
  for (const double beta : {25.0, 200.0}) {
    const std::vector<double> costs{1e12, INFINITY, 1e12 + beta, 1e12};
    PottsOptions options;
    options.unary = {std::span(costs), {2, 2}};
    options.betas = {beta};
    options.keep_marginals = true;
    options.effort = {.chains = 16, .warmup = 1, .sweeps = 4000};
    options.run = seeded().run;
    EXPECT_THAT(potts(options).marginals,
                testing::Pointwise(testing::FloatNear(0.01F), {1.0F, 0.0F, 0.5F, 0.5F}));
  }
}

TEST(Potts, ReadsEitherMemoryOrder) {
  const std::vector<float> by_rows{0, 9, 9, 9, 0, 9, 9, 9, 0, 9, 0, 9};
  const std::vector<double> by_columns{0, 9, 9, 9, 9, 9, 0, 0, 9, 0, 9, 9};
  for (const ArrayView& array : {ArrayView{std::span(by_rows), {2, 2, 3}},
                                 ArrayView{std::span(by_columns), {2, 2, 3}, {1, 2, 4}}}) {
    PottsOptions options;
    options.unary = array;
    options.betas = {0};
    EXPECT_EQ(best_labelling(options).labels, (Labels{0, 1, 2, 1}));
  }
}

TEST(BestLabelling, FindsTheEnumeratedMinimum) {
  for (const auto kind : {Variant::potts, Variant::linear, Variant::quadratic, Variant::table}) {
    for (const double beta : {0.05, 0.4, 3.0}) {
      const PlainLattice plain(
          {.lengths = {3, 3}, .kind = kind, .labels = 3, .open = true, .biased = true});
      const std::vector<double> joint = plain.joint(beta);
      const Labels exact = plain.state(std::ranges::max_element(joint) - joint.begin());
      const Labelling found = best_labelling(plain.potts_options(beta));
      EXPECT_EQ(found.labels, exact) << kind << " " << beta;
      EXPECT_NEAR(found.cost, plain.cost(exact, beta), 1e-9);
    }
  }
}

TEST(BestLabelling, IsNotMisledByAForbiddenPair) {
  const PlainLattice plain(
      {.lengths = {40, 40}, .kind = Variant::potts, .labels = 4, .biased = true});
  PottsOptions options = plain.potts_options(0.4);
  std::vector<double> table{0, 1, 1, 30, 1, 0, 1, 1, 1, 1, 0, 1, 30, 1, 1, 0};
  options.pairwise = ArrayView{std::span<const double>(table), {4, 4}};
  const double usual = best_labelling(options).cost;
  table[3] = table[12] = 1e6;
  EXPECT_NEAR(best_labelling(options).cost, usual, 5);
}

TEST(BestLabelling, FinishesItsScheduleWithinATimeLimit) {
  const PlainLattice plain(
      {.lengths = {60, 60}, .kind = Variant::linear, .labels = 6, .biased = true});
  PottsOptions options = plain.potts_options(0.5);
  const double unhurried = best_labelling(options).cost;
  options.effort.sweeps = 1 << 24;
  options.run.time_limit = 0.3;
  const Labelling hurried = best_labelling(options);
  EXPECT_EQ(hurried.run.ending, Ending::time_limit);
  EXPECT_LT(hurried.cost, unhurried + 0.15 * 3600);
  options.run.time_limit = 1e-9;
  EXPECT_EQ(best_labelling(options).doubt, "there was too little time to anneal");
}

TEST(BestLabelling, CanBeCheckedWithNoSweep) {
  PottsOptions options;
  options.shape = {8, 8};
  options.states = 3;
  options.run.progress = [](double /*share*/) -> bool { throw Error("it has begun"); };
  const auto check = [&] { check_best_labelling(options); };
  EXPECT_THAT(check, refuses("betas"));
  options.betas = {1};
  EXPECT_NO_THROW(check());
  options.shape = {400'000, 300'000};  // Merging its labellings takes terabytes.
  options.effort.chains = 1;
  EXPECT_THAT(check, refuses("GiB of memory, and can have"));
}

TEST(Potts, RefusesBadModels) {
  std::vector<float> costs(24);
  const std::vector<float> lopsided{0, 1, 2, 0};
  const auto with = [&](const auto& change) {
    return [&costs, change] {
      std::ranges::fill(costs, 0);
      PottsOptions options;
      options.unary = {std::span<const float>(costs), {3, 4, 2}};
      options.betas = {1};
      change(options);
      potts(options);
    };
  };
  EXPECT_THAT(with([&](auto&) { costs[13] = NAN; }), refuses("label 1 at site (1, 2) is nan"));
  EXPECT_THAT(with([&](auto&) { costs[0] = -INFINITY; }), refuses("is -inf"));
  EXPECT_THAT(with([&](auto&) { costs[8] = costs[9] = INFINITY; }),
              refuses("forbidden at site (1, 0)"));
  EXPECT_THAT(with([](auto& o) { o.unary->shape = {24}; }), refuses("not '24'"));
  EXPECT_THAT(with([](auto& o) { o.unary->shape = {24, 1}; }), refuses("2 to 256 labels"));
  EXPECT_THAT(with([](auto& o) { o.unary->shape = {5, 5, 2}; }), refuses("cannot have 24 values"));
  EXPECT_THAT(with([](auto& o) { o.shape = {4, 3}; }), refuses("not the shape"));
  EXPECT_THAT(with([](auto& o) { o.unary.reset(); }), refuses("give a shape"));
  EXPECT_THAT(with([](auto& o) { o.neighbours = 6; }), refuses("4 or 8 neighbours"));
  EXPECT_THAT(with([](auto& o) { o.pairwise = LinearCost{NAN}; }), refuses("cap"));
  EXPECT_THAT(with([](auto& o) { o.pairwise = *o.unary; }), refuses("must be 2x2"));
  EXPECT_THAT(with([&](auto& o) {
                o.pairwise = ArrayView{std::span(lopsided), {2, 2}};
              }),
              refuses("symmetric"));
  EXPECT_THAT(with([](auto& o) { o.algorithm = Algorithm::swendsen_wang; }), refuses("no unary"));
}

}  // namespace
}  // namespace heatbath::test
