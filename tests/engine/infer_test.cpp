// infer() by sampling, against elimination.

#include <gtest/gtest.h>

#include <numeric>

#include "host/infer/path.hpp"
#include "tests/engine/small_models.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

InferOptions gibbs(Task task = Task::marginals, std::uint64_t seed = 1) {
  return {.task = task, .method = Method::gibbs, .run = {.seed = seed, .threads = 1}};
}

void expect_exact_answers(const FactorGraph& model, InferOptions options = gibbs()) {
  const auto answer = [&](Task task, Method method) {
    options.task = task;
    options.method = method;
    Inference result = infer(model, options);
    EXPECT_EQ(result.doubt, std::nullopt);
    return result;
  };
  const Inference exact = answer(Task::marginals, Method::exact);
  const Inference found = answer(Task::marginals, Method::gibbs);
  for (std::size_t i = 0; i < exact.marginals.values.size(); ++i) {
    const double chance = exact.marginals.values[i];
    ASSERT_NEAR(found.marginals.values[i], chance,
                chance == 0 ? 0 : 6 * found.errors.values[i] + 1e-3);
  }
  const Inference normaliser = answer(Task::normaliser, Method::gibbs);
  EXPECT_NEAR(*normaliser.log10_z, *exact.log10_z, 5 * *normaliser.sampling->error + 1e-3);
  EXPECT_NEAR(answer(Task::best, Method::gibbs).log10_weight,
              answer(Task::best, Method::exact).log10_weight, 1e-4);
}

FactorGraph spin_glass(int side, double strength) {
  Dice dice(2);
  QuadraticEnergy energy{QuadraticEnergy::Domain::spin};
  for (int v = 0; v < side * side; ++v) {
    energy.linear.push_back(0.3 * dice.normal());
    if (v % side > 0) energy.edges.push_back({v - 1, v, strength * dice.normal()});
    if (v >= side) energy.edges.push_back({v - side, v, strength * dice.normal()});
  }
  return FactorGraph(energy);
}

/// All pairs agree or pay dearly, and a field favours state 1 by e^2 to 1.
FactorGraph magnet(int spins) {
  QuadraticEnergy energy{QuadraticEnergy::Domain::spin, std::vector(spins, -1.0 / spins)};
  for (int u = 0; u < spins; ++u) {
    for (int v = 0; v < u; ++v) energy.edges.push_back({u, v, -1});
  }
  return FactorGraph(energy);
}

/// `same` where all the variables of the scope agree, and otherwise `other`.
void add_equality(FactorGraph& model, const std::vector<int>& scope, double same, double other) {
  std::vector<double> table(model.table_size(scope), other);
  const std::size_t step = (table.size() - 1) / (model.cardinalities()[scope[0]] - 1);
  for (std::size_t i = 0; i < table.size(); i += step) table[i] = same;
  model.add_factor(scope, table);
}

TEST(Infer, SamplesRandomModelsWithAndWithoutBlocks) {
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const FactorGraph model = random_model(dice);
    InferOptions options = gibbs(Task::marginals, trial);
    options.beta = 0.5 * dice.below(3);
    options.blocks = trial % 2 == 0;
    if (trial % 3 == 0) options.evidence = {{0, 0}};
    expect_exact_answers(model, options);
  }
}

TEST(Infer, CrossesBetweenModesThatPlainChainsAreSaidToMiss) {
  expect_exact_answers(magnet(14));
  InferOptions loose = gibbs();
  loose.tolerance = 0.01;
  expect_exact_answers(spin_glass(10, 3), loose);
  InferOptions plain = gibbs();
  plain.tempering = false;
  plain.effort.sweeps = 1000;
  for (const int chains : {64, 4096}) {
    plain.effort.chains = chains;
    EXPECT_THAT(infer(magnet(14), plain).doubt.value_or(""), testing::HasSubstr("disagree"));
  }
}

TEST(Infer, SumsLongListsOfEdges) {
  QuadraticEnergy fan{QuadraticEnergy::Domain::binary, std::vector(103, 0.3)};
  for (int v = 4; v < 103; ++v) {
    for (int hub = 0; hub < 4; ++hub) fan.edges.push_back({hub, v, 0.2 * std::sin(v + 1.5 * hub)});
  }
  InferOptions options = gibbs();
  options.blocks = false;
  expect_exact_answers(FactorGraph(fan), options);
}

TEST(Infer, TakesEqualitiesAndExtremeEntries) {
  for (const auto& [same, other] : {std::pair(1.0, 0.0), {1e300, 1e-300}}) {
    FactorGraph model(std::vector(7, 3));
    add_equality(model, {4, 0, 2}, same, other);
    add_equality(model, {2, 1, 5}, same, other);
    add_equality(model, {5, 3, 4}, same, other);
    model.add_factor(std::array{3}, std::array{1e-300, 2e-300, 4e-300});
    expect_exact_answers(model);
  }
}

TEST(Infer, TakesThreeHundredStates) {
  std::vector<double> own(300);
  std::iota(own.begin(), own.end(), 1);
  own[17] = 3000;
  for (const double other : {0.02, 0.0}) {
    FactorGraph model({300, 300});
    model.add_factor(std::array{1}, own);
    add_equality(model, {1, 0}, 1, other);
    InferOptions options = gibbs();
    options.effort = {.chains = 16, .sweeps = 400};
    if (other > 0) options.effort = {};
    expect_exact_answers(model, options);
  }
}

TEST(Infer, TakesAHubOfTenThousand) {
  constexpr int kLeaves = 10'000;
  QuadraticEnergy star{QuadraticEnergy::Domain::spin, std::vector<double>(kLeaves + 1)};
  star.linear[0] = -0.5;
  for (int leaf = 1; leaf <= kLeaves; ++leaf) star.edges.push_back({0, leaf, 1});
  InferOptions options = gibbs();
  options.effort.sweeps = 100;
  const Inference found = infer(FactorGraph(star), options);
  EXPECT_EQ(found.doubt, std::nullopt);
  EXPECT_NEAR(2 * found.marginals[0][1] - 1, std::tanh(0.5), 0.04);
}

/// A class of even odds, whose children are uniform in state 0 and nearly certain in state 1.
FactorGraph latent_class(int children) {
  FactorGraph model(std::vector(children + 1, 2));
  for (int v = 1; v <= children; ++v)
    model.add_factor(std::array{0, v}, std::array{0.5, 0.5, 0.05, 0.95});
  for (int v = 3; v <= children; ++v)
    model.add_factor(std::array{v - 2, v - 1, v}, std::vector(8, 1.0));
  return model;
}

TEST(Infer, HasNoLadderWhereOnlyAHubIsPulledHard) {
  constexpr int kLeaves = 25;
  const auto rungs = [](double coupling) {
    QuadraticEnergy star{QuadraticEnergy::Domain::spin, std::vector(kLeaves + 1, 0.05)};
    for (int leaf = 1; leaf <= kLeaves; ++leaf) star.edges.push_back({0, leaf, coupling});
    InferOptions options = gibbs();
    options.blocks = false;
    expect_exact_answers(FactorGraph(star), options);
    return infer(FactorGraph(star), options).sampling->betas.size();
  };
  // The spectral radius is 5 times the coupling.
  EXPECT_EQ(rungs(0.15), 1);
  EXPECT_GT(rungs(0.25), 1);
}

TEST(Infer, FindsOrOwnsUpToAModeThatWinsOnlyInTheCold) {
  const FactorGraph model = latent_class(300);
  InferOptions options = gibbs();
  options.effort.sweeps = 300;
  EXPECT_NEAR(infer(model, options).marginals[0][1], 0.5, 0.02);
  options.task = Task::normaliser;
  EXPECT_NEAR(*infer(model, options).log10_z, std::log10(2), 1e-9);

  options.blocks = false;
  for (const Task task : {Task::marginals, Task::normaliser}) {
    options.task = task;
    for (const bool tempering : {true, false}) {
      options.tempering = tempering;
      EXPECT_TRUE(infer(model, options).doubt) << tempering;
    }
  }
  options.task = Task::best;
  EXPECT_EQ(infer(model, options).assignment, std::vector(301, 1));
}

TEST(Infer, StatedErrorsAreTheRealOnes) {
  const FactorGraph model = spin_glass(5, 1);
  const Inference exact = infer(model);
  constexpr int kRuns = 40;
  double of_marginal = 0;
  double of_normaliser = 0;
  for (int seed = 0; seed < kRuns; ++seed) {
    InferOptions options = gibbs(Task::marginals, seed);
    options.effort.sweeps = 500;
    options.blocks = false;
    const Inference found = infer(model, options);
    of_marginal +=
        std::pow((found.marginals[7][1] - exact.marginals[7][1]) / found.errors[7][1], 2);
    options.task = Task::normaliser;
    options.tempering = seed % 2 == 0;
    const Inference z = infer(model, options);
    of_normaliser += std::pow((*z.log10_z - *exact.log10_z) / *z.sampling->error, 2);
  }
  for (const double squares : {of_marginal, of_normaliser}) {
    EXPECT_GT(squares, 0.4 * kRuns);
    EXPECT_LT(squares, 2.2 * kRuns);
  }
}

TEST(Infer, DrawsSamplesOfTheJointByBothMethods) {
  FactorGraph model({2, 3, 2, 3});
  model.add_factor(std::array{1, 0}, std::array{0.0, 0.0, 1.0, 2.0, 3.0, 0.0});
  model.add_factor(std::array{3, 2, 0}, std::array{1., 0., 2., 5., 0., 1., 1., 1., 4., 2., 0., 3.});
  for (const Method method : {Method::exact, Method::gibbs}) {
    InferOptions options = gibbs();
    options.method = method;
    options.samples = 5000;
    const Lists<int> samples = infer(model, options).samples;
    ASSERT_EQ(samples.size(), 5000);
    std::vector<double> counts(36);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::span<const int> x = samples[i];
      ASSERT_GT(weight_of(model, {}, {x.begin(), x.end()}), 0);
      ++counts[x[0] + 2 * x[1] + 6 * x[2] + 12 * x[3]];
    }
    EXPECT_GT(chi_square_p(counts, Enumeration(model, {}).joint), kSignificance);
  }
}

TEST(Infer, NeverAnswersForAnImpossibleModel) {
  FactorGraph odd_cycle(std::vector(3, 2));
  for (int v = 0; v < 3; ++v) add_equality(odd_cycle, {v, (v + 1) % 3}, 0, 1);
  FactorGraph pigeons(std::vector(9, 8));
  for (int pair = 0; pair < 81; ++pair) {
    if (pair / 9 < pair % 9) add_equality(pigeons, {pair / 9, pair % 9}, 0, 1);
  }
  for (const Task task : {Task::marginals, Task::normaliser, Task::best}) {
    InferOptions options = gibbs(task);
    options.effort = {.warmup = 20, .sweeps = 20};
    EXPECT_THAT([&] { infer(odd_cycle, options); }, refuses("forbids every assignment"));
    EXPECT_THAT([&] { infer(pigeons, options); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("found no assignment")));
    options.evidence = {{0, 1}};
    EXPECT_THAT([&] { infer(odd_cycle, options); }, refuses("probability 0 in this model: table"));
  }
}

TEST(Infer, APathStartsAtItsFirstBetaDespiteRounding) {
  EXPECT_DOUBLE_EQ(Path::geometric(3, 4).beta_at(-1e-16), 3);
}

TEST(Infer, ChoosesTheMethodByItsCost) {
  InferOptions options{.effort = {.sweeps = 10}};
  EXPECT_FALSE(infer(spin_glass(8, 0.1), options).sampling);
  EXPECT_TRUE(infer(spin_glass(30, 0.1), options).sampling);
}

TEST(Infer, SaysSoIfItsRoundsWereFittedToTheTimeLimit) {
  InferOptions options = gibbs(Task::normaliser);
  options.tempering = false;
  options.effort.sweeps = 1 << 24;
  for (const double limit : {0.02, 0.03, 0.05, 0.08}) {
    options.run.time_limit = limit;
    EXPECT_EQ(infer(spin_glass(8, 1), options).run.ending, Ending::time_limit);
  }
}

TEST(Infer, EndsWhenCancelled) {
  for (const Task task : {Task::marginals, Task::normaliser, Task::best}) {
    InferOptions options = gibbs(task);
    options.run.time_limit = 1000;
    options.run.progress = [calls = 0](double /*share*/) mutable { return ++calls < 30; };
    EXPECT_EQ(infer(spin_glass(6, 1), options).run.ending, Ending::cancelled);
  }
}

}  // namespace
}  // namespace heatbath::test
