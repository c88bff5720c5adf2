// mh() and find_mode() against closed forms.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <numbers>

#include "tests/engine/fixtures.hpp"
#include "tests/engine/own_rayleigh.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

using Kind = Proposal::Kind;

MhOptions sampling(Density density, int chains = 1024, int steps = 2000) {
  MhOptions options;
  options.density = std::move(density);
  options.effort = {.chains = chains, .sweeps = steps};
  options.max_draws = 1 << 17;
  options.run = seeded().run;
  return options;
}

/// Each chain's last draw of a variable, which are independent.
std::vector<double> last_draws(const MhResult& result, std::size_t variable = 0) {
  const std::size_t length = result.draws_a_chain * result.variables.size();
  std::vector<double> draws;
  for (std::size_t end = length; end <= result.draws.size(); end += length) {
    draws.push_back(result.draws[end - result.variables.size() + variable]);
  }
  return draws;
}

double rayleigh_cdf(double x) { return -std::expm1(-x * x / 32); }

TEST(Mh, CauchyWithAUniformStep) {
  MhOptions options = sampling(NamedDensity{"cauchy"}, 4096, 30000);
  options.proposal = {Kind::uniform, 1};
  const MhResult result = mh(options);
  const Variable& x = result.variables.at(0);
  EXPECT_NEAR(result.acceptance, 0.846890, 0.002);
  EXPECT_NEAR(x.quantiles[1], -1, 0.04);
  EXPECT_NEAR(x.quantiles[3], 1, 0.04);
  EXPECT_NEAR(x.quantiles[4] - x.quantiles[0], 2 * 6.313752, 0.5);
  EXPECT_TRUE(x.has_heavy_tail);
  EXPECT_TRUE(std::isnan(x.estimate.mean));
}

TEST(Mh, RayleighWithTheChiSquareProposalNeedsTheHastingsTerm) {
  const auto is_right = [](const Density& density, Kind kind) {
    MhOptions options = sampling(density, 8192, 400);
    options.proposal = {kind};
    const MhResult result = mh(options);
    return std::abs(result.acceptance - 0.594932) < 0.002 &&
           std::abs(result.variables.at(0).estimate.mean - 5.013257) < 0.04 &&
           distribution_p(last_draws(result), rayleigh_cdf) > kSignificance;
  };
  EXPECT_TRUE(is_right(NamedDensity{"rayleigh:4"}, Kind::chi_square));
  EXPECT_TRUE(is_right(Expression{"log(x) - x^2/32"}, Kind::chi_square));
  EXPECT_TRUE(is_right(compiled(OwnRayleigh{}), Kind::own));
  EXPECT_FALSE(is_right(compiled(OwnRayleigh{.hastings_weight = 0}), Kind::own));
}

TEST(Mh, EveryProposalKeepsEveryVariableExact) {
  for (const Proposal& proposal : {Proposal{},
                                   {Kind::uniform, 4},
                                   {Kind::normal, 3},
                                   {Kind::log_normal, 0.7},
                                   {Kind::chi_square}}) {
    for (const bool by_coordinate : {false, true}) {
      MhOptions options = sampling(Expression{"log(a) + log(b) - (a^2 + b^2)/32"}, 6000, 101);
      options.effort.warmup = 301;
      options.proposal = proposal;
      options.by_coordinate = by_coordinate;
      const MhResult result = mh(options);
      for (const int i : {0, 1}) {
        EXPECT_GT(distribution_p(last_draws(result, i), rayleigh_cdf), kSignificance);
      }
      const bool can_leave = proposal.kind <= Kind::normal;
      EXPECT_EQ(result.undefined > 10000, can_leave);
    }
  }
}

TEST(Mh, AdaptsToAnyPlaceScaleAndCorrelation) {
  const MhResult result =
      mh(sampling(Expression{"-1e7 - (a - 1e6)^2/2 - (b*1e6)^2/2 - (c/1e4)^2/2 - (d - c)^2/2"}));
  const std::array means{1e6, 0.0, 0.0, 0.0};
  const std::array sds{1.0, 1e-6, 1e4, 1e4};
  for (int i = 0; i < 4; ++i) {
    expect_within_errors(result.variables.at(i).estimate, means[i], 0.01 * sds[i]);
    EXPECT_NEAR(result.variables[i].sd / sds[i], 1, 0.02);
  }
  EXPECT_TRUE(result.converged);
}

/// A line through (2001, 2.1), (2002, 3.9), (2003, 6.2), (2004, 7.8) and so on, with noise s.
std::string regression_on_years() {
  std::string squares = "0";
  int year = 2001;
  for (const double y : {2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1}) {
    squares += fmt::format("+({} - a - b*{})^2", y, year++);
  }
  return fmt::format("-9*log(s) - ({})/(2*s^2)", squares);
}

TEST(Mh, FollowsALongNarrowRidgeToItsTop) {
  const MhOptions options = sampling(Expression{regression_on_years()}, 1024, 4000);
  const MhResult result = mh(options);
  EXPECT_TRUE(result.converged);
  expect_within_errors(result.variables.at(1).estimate, 1.997619, 0.001);
  EXPECT_NEAR(result.variables[1].sd, 0.034, 0.002);

  const Mode mode = find_mode(options);
  EXPECT_TRUE(mode.converged);
  EXPECT_NEAR(mode.point.at(1), 1.997619, 1e-5);
}

TEST(Mh, BringsStraysBackFromACurvedRidgeButKeepsASmallMode) {
  const MhResult banana = mh(sampling(Expression{"-100*(y - x^2)^2 - (1 - x)^2"}, 2048, 20000));
  EXPECT_TRUE(banana.converged);
  expect_within_errors(banana.variables.at(1).estimate, 1.5, 0.02);
  EXPECT_FALSE(mh(sampling(Expression{"logaddexp(-x^2/2, -8 - (x - 30)^2/2) - y^2"})).converged);
}

TEST(Mh, GivesNoMeanThatALongTailWouldMakeWrong) {
  for (const double sigma : {1.0, 1.5, 2.0, 2.5}) {
    const std::string text = fmt::format("-log(x) - log(x)^2/{}", 2 * sigma * sigma);
    const Variable x = mh(sampling(Expression{text}, 2048, 8000)).variables.at(0);
    EXPECT_NEAR(x.quantiles[4] / std::exp(1.644854 * sigma), 1, 0.25) << sigma;
    if (sigma > 1 && x.has_heavy_tail) continue;
    EXPECT_NEAR(x.estimate.mean, std::exp(sigma * sigma / 2), 4 * x.estimate.error) << sigma;
  }
}

TEST(Mh, SamplesTheNamedTargets) {
  const MhResult far = mh(sampling(NamedDensity{"normal:1e12,1"}));
  expect_within_errors(far.variables.at(0).estimate, 1e12, 0.01);
  EXPECT_NEAR(far.variables[0].sd, 1, 0.01);
  expect_within_errors(mh(sampling(NamedDensity{"mixture"})).variables.at(0).estimate, 0.8, 0.02);

  const MhResult pair = mh(sampling(NamedDensity{"correlated:-0.99"}));
  double product = 0;
  for (std::size_t i = 0; i < pair.draws.size(); i += 2)
    product += pair.draws[i] * pair.draws[i + 1];
  EXPECT_NEAR(2 * product / static_cast<double>(pair.draws.size()), -0.99, 0.02);
}

TEST(Mh, ReportsErrorsThatMatchTheSpreadOverSeeds) {
  for (const auto& [chains, steps] : {std::pair(1, 4000), {8, 500}, {2000, 6}, {2000, 1}}) {
    MhOptions options = sampling(NamedDensity{"rayleigh:4"}, chains, steps);
    double actual = 0;
    double reported = 0;
    for (int seed = 0; seed < 150; ++seed) {
      options.run.seed = seed;
      const Estimate found = mh(options).variables.at(0).estimate;
      actual += std::pow(found.mean - 5.013257, 2);
      reported += std::pow(found.error, 2);
    }
    EXPECT_NEAR(std::sqrt(actual / reported), 1, 0.22) << chains << " x " << steps;
  }
}

TEST(Mh, VouchesForManyShortChainsButNotForSeparateModes) {
  MhOptions brief = sampling(NamedDensity{"normal"}, 200000, 1);
  brief.effort.warmup = 50;
  EXPECT_TRUE(mh(brief).converged);
  brief.effort.chains = 2048;
  EXPECT_TRUE(mh(brief).converged);
  for (const char* text :
       {"logaddexp(-x^2/2, -(x - 60)^2/2)", "logaddexp(-x^2, 3 - (x + 25)^2) - y^2"}) {
    EXPECT_FALSE(mh(sampling(Expression{text})).converged) << text;
  }
  MhOptions crawling = sampling(NamedDensity{"normal"});
  crawling.proposal = {Kind::normal, 1e-3};
  EXPECT_FALSE(mh(crawling).converged);
  crawling.start = {3};
  EXPECT_FALSE(mh(crawling).converged);
}

TEST(Mh, GivesAMeanOnlyWhereThereIsAVariance) {
  for (const auto& [text, is_heavy] : {std::pair("-1.25*log(1 + x^2)", true),
                                       {"-3*log(1 + x^2/5)", false},
                                       {"log(x > 1) - 2*log(x)", true},
                                       {"-log(x)^2/2 - log(x)", false},
                                       {"-1.5*log(1 + x^2 + y^2)", true}}) {
    EXPECT_EQ(mh(sampling(Expression{text})).variables.at(0).has_heavy_tail, is_heavy) << text;
  }
}

TEST(Mh, ThinsEvenlyWhetherOrNotItMayBeCutShort) {
  MhOptions options = sampling(NamedDensity{"correlated"}, 3, 1003);
  const MhResult whole = mh(options);
  ASSERT_EQ(whole.draws_a_chain, 1003);
  options.max_draws = 3 * 40;
  for (const bool may_be_cut : {false, true}) {
    if (may_be_cut) options.run.time_limit = 1e3;
    const MhResult thinned = mh(options);
    ASSERT_EQ(thinned.thinning, 32);
    ASSERT_EQ(thinned.draws_a_chain, 31);
    for (int i = 0; i < 3 * 31 * 2; ++i) {
      ASSERT_EQ(thinned.draws[i], whole.draws[(i / 62 * 1003 + i / 2 % 31 * 32 + 31) * 2 + i % 2]);
    }
  }
}

TEST(Mh, AnOwnModelGivesTheSameBytesOnEveryInstructionSet) {
  MhOptions options = sampling(compiled(OwnRayleigh{}), 70, 21);
  options.proposal = {Kind::own};
  const std::vector<double> draws = mh(options).draws;
  for (const std::string& set : instruction_sets()) {
    options.run.simd = set;
    EXPECT_EQ(mh(options).draws, draws) << set;
  }
}

TEST(Mh, AnOwnModelResumesOnlyFromItsOwnCheckpoint) {
  MhOptions options = sampling(compiled(OwnRayleigh{}), 70, 21);
  options.effort.warmup = 10;
  const std::vector<double> draws = mh(options).draws;
  options.run.checkpoint = testing::TempDir() + "heatbath-own-" + std::to_string(getpid());
  options.effort.sweeps = 8;
  mh(options);
  options.effort.sweeps = 21;
  EXPECT_EQ(mh(options).draws, draws);
  options.density = NamedDensity{"rayleigh:4"};
  EXPECT_THROW(mh(options), InputError);
  EXPECT_EQ(std::remove(options.run.checkpoint->c_str()), 0);
}

TEST(Mh, RidesWithALatticeAndBothKeepTheirBytes) {
  PottsOptions lattice;
  lattice.shape = {50, 61};
  lattice.states = 3;
  lattice.betas = {0.9};
  lattice.keep_state = true;
  lattice.run.seed = 5;
  lattice.run.threads = 3;
  const MhOptions chains = sampling(Expression{"-x^2 - (y - x)^2"}, 700, 333);
  const MhResult alone = mh(chains);
  for (const int sweeps : {1, 40, 1000}) {
    lattice.effort.sweeps = sweeps;
    const auto [labels, riders] = together(lattice, chains);
    EXPECT_EQ(labels.state, potts(lattice).state);
    EXPECT_EQ(riders.draws, alone.draws);
    EXPECT_EQ(riders.acceptance, alone.acceptance);
  }
}

TEST(Mh, RefusesWhatItCannotSample) {
  const auto of = [](const std::string& text, std::vector<double> start = {},
                     Kind kind = Kind::adapted) {
    MhOptions options = sampling(Expression{text});
    options.start = std::move(start);
    options.proposal = {kind};
    return [options] { mh(options); };
  };
  EXPECT_THAT(of("-x^2 + log(y) - y", {1, 0}),
              refuses("zero at the start x = 1, y = 0, because of character 8"));
  EXPECT_THAT(of("-x^2", {1, 2}), refuses("the variables are x"));
  EXPECT_THAT(of("log(-x^2 - 1)"), refuses("give a start"));
  EXPECT_THAT(of("-x^2/2 + mu"), refuses("does not fall away along mu"));
  EXPECT_THAT(of("-x^2", {}, Kind::chi_square), refuses("only positive values"));
  EXPECT_THAT(of("-x^2", {}, Kind::own), refuses("propose()"));
  for (const char* name : {"gauss", "normal:0,-1", "normal:1,2,3", "rayleigh:x", "correlated:1"}) {
    EXPECT_THROW(mh(sampling(NamedDensity{name})), InputError) << name;
  }
}

TEST(FindMode, FindsTheHighestOfManyPeaksAndTheEndOfAValley) {
  const std::vector<std::pair<std::string, std::vector<double>>> cases{
      {"10*(cos(2*pi*x) + cos(2*pi*y) + cos(2*pi*(z - 2))) - x^2 - y^2 - (z - 2)^2", {0, 0, 2}},
      {"-100*(y - x^2)^2 - (1 - x)^2", {1, 1}},
      {"log(x) - x^2/32", {4}},
      {"log(0 < x < 3) + x", {3}}};
  for (const auto& [text, point] : cases) {
    MhOptions options;
    options.density = Expression{text};
    options.run = seeded().run;
    const Mode mode = find_mode(options);
    EXPECT_THAT(mode.point, testing::Pointwise(testing::DoubleNear(1e-5), point)) << text;
    EXPECT_TRUE(mode.converged) << text;
  }
}

}  // namespace
}  // namespace heatbath::test
