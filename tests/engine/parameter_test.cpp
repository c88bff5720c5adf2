// The Metropolis-Hastings chains against the closed forms of their targets.

#include <gtest/gtest.h>

#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <vector>

#include "host/model/parameters.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

/// Independent copies of the parameter after some launches with its statistic unchanged.
std::vector<Parameter> redrawn(const Parameter& start) {
  constexpr int kLaunches = 12;
  const auto backend = fastest_backend();
  std::vector<Parameter> copies(3000, start);
  Buffer<Parameter> buffer(*backend, copies.size());
  for (std::uint32_t sweep = 0; sweep < kLaunches; ++sweep) {
    for (Parameter& copy : copies) copy.statistic = start.statistic;
    buffer.write(copies);
    backend->launch(DrawSpins{}, {.parameters = buffer.data(),
                                  .count = static_cast<int>(copies.size()),
                                  .clock = {1, sweep},
                                  .observe = sweep == kLaunches - 1});
    copies = buffer.read();
  }
  return copies;
}

std::vector<double> values_of(const std::vector<Parameter>& parameters) {
  std::vector<double> values(parameters.size());
  std::ranges::transform(parameters, values.begin(), &Parameter::value);
  return values;
}

TEST(ParameterChains, FindTheNoiseLevelOfFieldsOfAnySize) {
  for (const double trials : {3.0, 1e3, 0x1p28}) {
    const double squares = trials * 25 * 25;
    const auto draws = values_of(redrawn({.likelihood = Parameter::Likelihood::normal,
                                          .trials = static_cast<float>(trials),
                                          .statistic_unit = 1,
                                          .lowest = -5,
                                          .highest = 12,
                                          .value = 2,
                                          .statistic = static_cast<std::uint64_t>(squares)}));
    const auto cdf = [&](double log_sigma) {
      return chi_square_tail(squares * std::exp(-2 * log_sigma), trials);
    };
    EXPECT_GT(distribution_p(draws, cdf), kSignificance) << trials;
  }
}

TEST(ParameterChains, FindARateWithinItsBounds) {
  for (const auto& [trials, successes] : {std::pair(4.0, 3.0), {1e3, 0.0}, {0x1p28, 3e7}}) {
    const auto draws = values_of(redrawn({.likelihood = Parameter::Likelihood::bernoulli,
                                          .trials = static_cast<float>(trials),
                                          .statistic_unit = 1,
                                          .lowest = -20,
                                          .highest = 0,
                                          .value = -4,
                                          .statistic = static_cast<std::uint64_t>(successes)}));
    const auto beta_cdf = [a = successes + 1, b = trials - successes + 1](double log_odds) {
      return boost::math::ibeta(a, b, 1 / (1 + std::exp(-log_odds)));
    };
    const auto cdf = [&](double log_odds) { return beta_cdf(log_odds) / beta_cdf(0); };
    EXPECT_GT(distribution_p(draws, cdf), kSignificance) << trials;
    EXPECT_LE(std::ranges::max(draws), 0);
  }
}

TEST(ParameterChains, FindASlope) {
  // The sum of x y is negative.
  const auto draws = values_of(redrawn({.likelihood = Parameter::Likelihood::slope,
                                        .trials = 1e4F,
                                        .statistic_unit = 1,
                                        .lowest = -1,
                                        .highest = 1,
                                        .value = 0.5F,
                                        .statistic = -std::uint64_t{3000}}));
  EXPECT_GT(distribution_p(draws, [](double slope) { return normal_cdf((slope + 0.3) * 100); }),
            kSignificance);
}

TEST(ParameterChains, AverageIndependentChainsAndResetTheStatistic) {
  // Log sigma has the standard deviation 1 / sqrt(2 trials), and a mean of 32 chains less.
  const auto copies = redrawn({.likelihood = Parameter::Likelihood::normal,
                               .trials = 2e6F,
                               .statistic_unit = 1,
                               .lowest = -1,
                               .highest = 1,
                               .value = 0,
                               .statistic = 2'000'000});
  double squares = 0;
  for (const Parameter& copy : copies) {
    ASSERT_EQ(copy.statistic, 0);
    ASSERT_EQ(copy.draws, ParameterChains::kChains);
    squares += std::pow(posterior_mean(copy) * 2e3, 2) / static_cast<double>(copies.size());
  }
  EXPECT_LT(squares, 2.0 / ParameterChains::kChains);
}

}  // namespace
}  // namespace heatbath::test
