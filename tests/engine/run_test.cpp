// What every job has in common: seeds, effort, time limits, progress and refusals.

#include <gtest/gtest.h>

#include <vector>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

Picture noisy() { return with_noise(scene(40, 30), 25); }

TEST(Run, ReportsAFreshSeedThatRepeatsIt) {
  const Denoised first = denoise(noisy());
  EXPECT_NE(denoise(noisy()).run.seed, first.run.seed);
  EXPECT_EQ(denoise(noisy(), seeded(first.run.seed)).mean.values, first.mean.values);
  EXPECT_NE(denoise(noisy(), seeded(first.run.seed + 1)).mean.values, first.mean.values);
}

TEST(Run, DoesWhatItWasAskedAndShowsProgress) {
  DenoiseOptions options = seeded();
  options.effort = {.chains = 3, .warmup = 5, .sweeps = 9};
  std::vector<double> shares;
  options.run.progress = [&](double share) { return shares.push_back(share), true; };
  const RunReport report = denoise(noisy(), options).run;
  EXPECT_EQ(std::tuple(report.chains, report.warmup, report.sweeps), std::tuple(3, 5, 9));
  EXPECT_EQ(report.ending, Ending::finished);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LT(shares.front(), 1);
  EXPECT_EQ(shares.back(), 1);
}

TEST(Run, CutShortStillGivesAPictureButDoesNotVouchForIt) {
  DenoiseOptions timed = seeded();
  timed.run.time_limit = 1e-9;
  timed.effort.chains = 1;
  DenoiseOptions many = timed;
  many.effort.chains = 8;
  DenoiseOptions cancelled = seeded();
  cancelled.run.progress = [](double) { return false; };
  for (const auto& [options, ending] : {std::pair(timed, Ending::time_limit),
                                        {many, Ending::time_limit},
                                        {cancelled, Ending::cancelled}}) {
    const Denoised result = denoise(noisy(), options);
    EXPECT_EQ(result.run.ending, ending);
    EXPECT_EQ(result.run.sweeps, 1);
    EXPECT_FALSE(result.converged);
    EXPECT_EQ(result.monte_carlo_error.has_value(), result.run.chains > 1);
    EXPECT_GT(psnr(result.mean, scene(40, 30)), 25);
  }
}

TEST(Run, RefusesBadOptions) {
  const auto with = [](const auto& change) {
    return [change] {
      DenoiseOptions options;
      change(options);
      denoise(noisy(), options);
    };
  };
  EXPECT_THAT(with([](auto& o) { o.effort.chains = 0; }), refuses("chains"));
  EXPECT_THAT(with([](auto& o) { o.effort.warmup = -1; }), refuses("warmup"));
  EXPECT_THAT(with([](auto& o) { o.effort.sweeps = 1 << 30; }), refuses("sweeps"));
  EXPECT_THAT(with([](auto& o) { o.run.threads = 0; }), refuses("threads"));
  EXPECT_THAT(with([](auto& o) { o.run.simd = "mmx"; }), refuses("mmx"));
  EXPECT_THAT(with([](auto& o) { o.run.time_limit = NAN; }), refuses("time limit"));
  EXPECT_THAT(with([](auto& o) { o.sigma = -1; }), refuses("sigma"));
  EXPECT_THAT(with([](auto& o) { o.model = DenoiseModel::binary; }), refuses("two colours"));
}

TEST(Run, RefusesAJobTooLargeForMemory) {
  DenoiseOptions options;
  options.effort.chains = 1 << 16;
  EXPECT_THAT([&] { denoise(scene(3000, 2000), options); }, refuses("GiB of memory"));
}

TEST(Run, RefusesBadPictures) {
  const auto of = [](const Picture& picture) { return [picture] { denoise(picture); }; };
  EXPECT_THAT(of({}), refuses("0 x 0"));
  EXPECT_THAT(of({1 << 20, 1 << 20, 1, Depth::uint8, {}}), refuses("pixels"));
  EXPECT_THAT(of({1, 1, 2, Depth::uint8, {0, 0}}), refuses("channels"));
  EXPECT_THAT(of({2, 2, 1, Depth::uint8, {0}}), refuses("1 values"));
  EXPECT_THAT(of({2, 1, 1, Depth::uint8, {0, 256}}), refuses("column 1, row 0"));
  EXPECT_THAT(of({1, 2, 1, Depth::float32, {0, 1e36F}}), refuses("column 0, row 1"));
}

}  // namespace
}  // namespace heatbath::test
