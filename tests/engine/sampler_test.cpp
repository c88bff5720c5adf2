// Samplers that go step by step, and arrays in the caller's own layout.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <future>
#include <random>
#include <thread>

#include "heatbath/heatbath.hpp"

namespace heatbath {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Steps of seeded lengths, with a look at the result after each.
template <class Result>
Result stepped(const std::unique_ptr<Sampler<Result>>& sampler, unsigned seed) {
  std::mt19937 random(seed);
  int made = 0;
  while (const int more = sampler->step(1 + static_cast<int>(random() % 40))) {
    made += more;
    EXPECT_EQ(sampler->result().run.sweeps, made);
  }
  return sampler->result();
}

template <class Options>
Options lattice(std::vector<std::int64_t> shape) {
  Options options;
  options.shape = std::move(shape);
  options.betas = {0.3, 0.35, 0.4};
  options.tempering = options.keep_state = true;
  options.measure_every = 3;
  options.effort = {.chains = 3, .warmup = 7, .sweeps = 301};
  options.run.seed = 5;
  return options;
}

FactorGraph frustrated_ring() {
  FactorGraph model(std::vector(9, 2));
  for (int v = 0; v < 9; ++v) {
    model.add_factor(std::vector{v, (v + 1) % 9}, std::vector{1.0, 6.0, 5.0, 1.0});
  }
  return model;
}

TEST(Sampler, GivesTheBytesOfOneCallOnSpins) {
  auto options = lattice<IsingOptions>({9, 14});
  for (const Algorithm algorithm : {Algorithm::gibbs, Algorithm::swendsen_wang}) {
    options.algorithm = algorithm;
    const IsingResult whole = ising(options);
    const IsingResult parts = stepped(make_sampler(options), 1);
    EXPECT_EQ(parts.state, whole.state);
    EXPECT_EQ(parts.swap_rates, whole.swap_rates);
    EXPECT_EQ(parts.estimates[1].energy.mean, whole.estimates[1].energy.mean);
    EXPECT_EQ(parts.estimates[1].binder.error, whole.estimates[1].binder.error);
    EXPECT_EQ(parts.run.warmup, 7);
  }
}

TEST(Sampler, GivesTheBytesOfOneCallOnLabels) {
  auto options = lattice<PottsOptions>({5, 6});
  options.states = 3;
  options.keep_marginals = true;
  options.measure_every = 1;
  const PottsResult whole = potts(options);
  const PottsResult parts = stepped(make_sampler(options), 2);
  EXPECT_EQ(parts.state, whole.state);
  EXPECT_EQ(parts.marginals, whole.marginals);
  EXPECT_EQ(parts.marginal_error, whole.marginal_error);
}

TEST(Sampler, GivesTheBytesOfOneCallOnADensity) {
  for (const int most_draws : {70, 10000}) {
    const MhOptions options{.density = Expression{"-(x^2 + y^2)/2"},
                            .effort = {5, 33, 401},
                            .max_draws = most_draws,
                            .run = {.seed = 3}};
    const MhResult whole = mh(options);
    const MhResult parts = stepped(make_sampler(options), 3);
    EXPECT_EQ(parts.draws, whole.draws);
    EXPECT_EQ(parts.acceptance, whole.acceptance);
  }
}

TEST(Sampler, ResumesFromTheCheckpointOfAnEarlierOne) {
  const auto check = [](auto options, const auto& bytes_of) {
    const auto whole = stepped(make_sampler(options), 1);
    options.run.checkpoint = testing::TempDir() + "heatbath-steps-" + std::to_string(getpid());
    options.run.checkpoint_every = 1e-9;
    EXPECT_EQ(make_sampler(options)->step(20), 20);
    const auto second = make_sampler(options);
    EXPECT_EQ(second->step(2), 2);
    EXPECT_EQ(second->result().run.sweeps, 22);
    second->run();
    EXPECT_EQ(std::invoke(bytes_of, second->result()), std::invoke(bytes_of, whole));
    EXPECT_EQ(std::remove(options.run.checkpoint->c_str()), 0);
  };
  check(lattice<IsingOptions>({9, 14}), &IsingResult::state);
  check(MhOptions{.density = NamedDensity{"cauchy"}, .effort = {5, 33, 41}, .run = {.seed = 3}},
        &MhResult::draws);
}

TEST(Sampler, GivesTheBytesOfOneCallOnAGraph) {
  InferOptions options{.evidence = {{2, 1}},
                       .samples = 5,
                       .method = Method::gibbs,
                       .blocks = false,
                       .effort = {.sweeps = 300},
                       .run = {.seed = 4}};
  const Inference whole = infer(frustrated_ring(), options);
  const Inference parts = stepped(make_sampler(frustrated_ring(), options), 4);
  EXPECT_EQ(parts.marginals.values, whole.marginals.values);
  EXPECT_EQ(parts.errors.values, whole.errors.values);
  EXPECT_EQ(parts.samples.values, whole.samples.values);

  // With no number of sweeps, it ends by the same rule.
  options.effort = {};
  const auto sampler = make_sampler(frustrated_ring(), options);
  while (sampler->step(777) > 0) continue;
  EXPECT_EQ(sampler->result().marginals.values, infer(frustrated_ring(), options).marginals.values);
}

TEST(Sampler, HasAResultAtOnceAndStopsWhenCancelled) {
  auto options = lattice<IsingOptions>({8, 8});
  bool goes_on = true;
  options.run.progress = [&](double /*share*/) { return goes_on; };
  const auto sampler = make_sampler(options);
  EXPECT_EQ(sampler->result().run.sweeps, 1);
  EXPECT_THROW(sampler->step(0), InputError);
  goes_on = false;
  EXPECT_LT(sampler->step(100), 100);
  EXPECT_EQ(sampler->step(100), 0);
  EXPECT_EQ(sampler->result().run.ending, Ending::cancelled);
  EXPECT_THROW(make_sampler(frustrated_ring(), {.task = Task::best}), InputError);
}

TEST(Sampler, EndsAsItDidHoweverLateTheResultIsRead) {
  constexpr std::chrono::duration<double> kLimit(0.3);
  const auto sampler = make_sampler(
      frustrated_ring(), {.effort = {.sweeps = 20}, .run = {.time_limit = kLimit.count()}});
  sampler->step(20);
  const Ending ending = sampler->result().run.ending;
  std::this_thread::sleep_for(kLimit);
  EXPECT_EQ(sampler->result().run.ending, ending);
}

/// Calls `check(sampler)` for each kind, with this callback.
void for_each_kind(const std::function<bool(double)>& progress, const auto& check) {
  auto spins = lattice<IsingOptions>({8, 8});
  spins.run.progress = progress;
  check(make_sampler(spins));
  const Effort effort{.warmup = 50, .sweeps = 300};
  check(make_sampler(
      MhOptions{.density = NamedDensity{"normal"}, .effort = effort, .run = spins.run}));
  check(make_sampler(frustrated_ring(), {.effort = effort, .run = spins.run}));
}

TEST(Sampler, IsCancelledBetweenTheSmallestStepsAndAsksNoMore) {
  std::optional<int> refusals;
  const auto progress = [&](double /*share*/) { return !refusals || ++*refusals == 0; };
  for_each_kind(progress, [&](const auto& sampler) {
    refusals.reset();
    EXPECT_GT(sampler->step(1), 0);
    refusals = 0;
    EXPECT_GT(sampler->step(1), 0);
    EXPECT_EQ(sampler->step(1), 0);
    EXPECT_EQ(refusals, 1);
    EXPECT_EQ(sampler->result().run.ending, Ending::cancelled);
  });
}

TEST(Sampler, CountsACallbackThatThrowsAsCancelling) {
  const auto progress = [](double /*share*/) -> bool { throw std::range_error("enough"); };
  for_each_kind(progress, [](const auto& sampler) {
    EXPECT_THROW(sampler->step(200), std::range_error);
    EXPECT_EQ(sampler->step(1), 0);
    const RunReport report = sampler->result().run;
    EXPECT_EQ(report.ending, Ending::cancelled);
    EXPECT_THAT(report.sweeps, testing::AllOf(testing::Ge(1), testing::Le(200)));
  });
}

TEST(Sampler, RunsBesideAnotherOnTwoThreads) {
  const auto options = lattice<IsingOptions>({64, 64});
  const auto run = [&] { return stepped(make_sampler(options), 6).state; };
  auto other = std::async(std::launch::async, run);
  EXPECT_EQ(run(), ising(options).state);
  EXPECT_EQ(other.get(), ising(options).state);
}

TEST(Buffers, AreDenoisedInPlaceAndKeepWhatLiesBetweenThePixels) {
  constexpr std::int64_t kPitch = 4 * 20 + 5;
  std::vector<std::uint8_t> bytes(18 * kPitch);
  std::mt19937 random(1);
  for (std::uint8_t& byte : bytes) byte = 100 + random() % 40;
  Picture picture{.width = 20, .height = 18, .channels = 3};
  std::vector<std::int64_t> places;
  for (int i = 0; i < 18 * 20 * 3; ++i) {
    places.push_back(i / 60 * kPitch + i / 3 % 20 * 4 + i % 3);
    picture.values.push_back(bytes[places.back()]);
  }
  const DenoiseOptions options{.quality = Quality::fast, .run = {.seed = 1}};
  const Picture mean = denoise(picture, options).mean;
  std::vector<std::uint8_t> expected = bytes;
  for (std::size_t i = 0; i < places.size(); ++i) expected[places[i]] = std::lrint(mean.values[i]);

  denoise({std::span(bytes), {18, 20, 3}, {kPitch, 4, 1}},
          {std::span(bytes), {18, 20, 3}, {kPitch, 4, 1}}, options);
  EXPECT_EQ(bytes, expected);
}

TEST(Buffers, TakeTheirTypesDepthAndRange) {
  std::vector<std::uint16_t> deep{1, 2, 3, 4, 5, 6};
  const Picture transposed = to_picture({std::span(deep), {3, 2}, {1, 3}});
  EXPECT_EQ(transposed.depth, Depth::uint16);
  EXPECT_THAT(transposed.values, testing::ElementsAre(1, 4, 2, 5, 3, 6));

  copy({3, 2, 1, Depth::float32, {-4, 0.6F, 7e4F, NAN, 2.4F, 300}}, {std::span(deep), {2, 3}});
  EXPECT_THAT(deep, testing::ElementsAre(0, 1, 65535, 0, 2, 300));
}

TEST(Buffers, AreRefusedIfTheyPromiseMoreThanTheyHold) {
  std::vector<float> values(12);
  const auto reading = [&](const std::vector<std::int64_t>& shape,
                           const std::vector<std::int64_t>& strides) {
    return [&, shape, strides] { to_picture({std::span(values), shape, strides}); };
  };
  const auto is_short = ThrowsMessage<InputError>(HasSubstr("cannot have 12 values"));
  EXPECT_THAT(reading({4, 4}, {}), is_short);
  EXPECT_THAT(reading({3, 4}, {5, 1}), is_short);
  EXPECT_THAT(reading({3, 4}, {-4, 1}), ThrowsMessage<InputError>(HasSubstr("not negative")));
  EXPECT_THAT(reading({3, 4}, {4}), ThrowsMessage<InputError>(HasSubstr("one for each axis")));
  EXPECT_THAT(reading({3, 4}, {INT64_MAX, INT64_MAX}), is_short);
  EXPECT_THAT(reading({3, 2, 2}, {}), ThrowsMessage<InputError>(HasSubstr("shape")));
  EXPECT_THAT(reading({1 << 20, 1 << 20}, {0, 0}), ThrowsMessage<InputError>(HasSubstr("pixels")));
  const auto mismatch = [&] { denoise({std::span(values), {3, 4}}, {std::span(values), {4, 3}}); };
  EXPECT_THAT(mismatch, ThrowsMessage<InputError>(HasSubstr("the output's shape")));
  const auto overlap = [&] {
    copy(to_picture({std::span(values), {3, 4}}), {std::span(values), {3, 4}, {3, 1}});
  };
  EXPECT_THAT(overlap, ThrowsMessage<InputError>(HasSubstr("two values in one place")));
}

TEST(Buffers, OfDoublesAreRefusedIfFloatsWouldLoseThePicture) {
  const auto reading = [](const std::vector<double>& values) {
    return [=] { return to_picture({std::span(values), {1, 2}}).values; };
  };
  EXPECT_THAT(reading({1e-48, 2e-48}), ThrowsMessage<InputError>(HasSubstr("scale them")));
  EXPECT_THAT(reading({1, 1e39}), ThrowsMessage<InputError>(HasSubstr("scale them")));
  EXPECT_THAT(reading({1e10, 1e10 + 200}), ThrowsMessage<InputError>(HasSubstr("offset")));
  EXPECT_THAT(reading({0.1, 0.1})(), testing::ElementsAre(0.1F, 0.1F));
  EXPECT_THAT(reading({0.1, HUGE_VAL})(), testing::ElementsAre(0.1F, HUGE_VALF));
}

}  // namespace
}  // namespace heatbath
