// Random numbers whose keys differ by one must be unrelated, and so must the runs that use them.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "heatbath/ising.hpp"
#include "kernels/lanes/philox.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

struct Key {
  std::uint64_t seed = 1;
  std::uint32_t sweep = 0;
  int stream = 0;
  std::uint32_t chain = 0;
  std::uint64_t site = 0;
  std::uint32_t draw = 0;
};

constexpr int kBits = 128;
constexpr int kWords = 256;
constexpr int kPairs = 64 * kWords;

/// For each bit of a block, its value at every pair's key.
std::vector<std::vector<std::uint64_t>> bits_at(const std::function<Key(int)>& key_of) {
  std::vector bits(kBits, std::vector<std::uint64_t>(kWords));
  for (int pair = 0; pair < kPairs; ++pair) {
    const Key key = key_of(pair);
    const auto block = scalar::Random({key.seed, key.sweep}, static_cast<Stream>(key.stream),
                                      key.chain, key.site)(key.draw);
    for (int bit = 0; bit < kBits; ++bit) {
      bits[bit][pair / 64] |= std::uint64_t{block[bit / 32] >> bit % 32 & 1} << pair % 64;
    }
  }
  return bits;
}

/// Tests each bit of a block against each bit of the block whose key is `step` on in one part.
template <class Part>
double chance_if_unrelated(Part Key::*part, int step = 1) {
  const auto bits_from = [&](int offset) {
    return bits_at([&](int pair) {
      Key key{.seed = std::uint64_t{100} * (pair / 1024),
              .site = std::uint64_t{100} * (pair / 8 % 128)};
      key.*part += static_cast<Part>(2 * (pair % 8) + offset);
      return key;
    });
  };
  const auto others = bits_from(step);
  double statistic = 0;
  for (const auto& one : bits_from(0)) {
    for (const auto& other : others) {
      int unlike = 0;
      for (int word = 0; word < kWords; ++word) unlike += std::popcount(one[word] ^ other[word]);
      statistic += std::pow(2 * unlike - kPairs, 2) / kPairs;
    }
  }
  return chi_square_tail(statistic, kBits * kBits);
}

TEST(Neighbours, HaveUnrelatedRandomBits) {
  EXPECT_GT(chance_if_unrelated(&Key::seed), kSignificance);
  EXPECT_GT(chance_if_unrelated(&Key::sweep), kSignificance);
  EXPECT_GT(chance_if_unrelated(&Key::stream), kSignificance);
  EXPECT_GT(chance_if_unrelated(&Key::chain), kSignificance);
  EXPECT_GT(chance_if_unrelated(&Key::site), kSignificance);
  EXPECT_GT(chance_if_unrelated(&Key::draw), kSignificance);
  EXPECT_LT(chance_if_unrelated(&Key::seed, 0), kSignificance * kSignificance);
}

/// In standard errors, which are 1 / sqrt(n) for unrelated values.
double correlation(const std::vector<double>& a, const std::vector<double>& b) {
  const auto n = static_cast<double>(a.size());
  const auto covariance = [&](const std::vector<double>& x, const std::vector<double>& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) -
           std::reduce(x.begin(), x.end()) * std::reduce(y.begin(), y.end()) / n;
  };
  return covariance(a, b) * std::sqrt(n / covariance(a, a) / covariance(b, b));
}

// Heat baths that shared their random numbers would soon have one state.
TEST(Neighbours, HaveUnrelatedEnergiesAtTheCriticalPoint) {
  IsingOptions options;
  options.shape = {16, 16};
  options.betas = {0.4406868, 0.4406868};
  options.effort = {.chains = 2, .warmup = 40, .sweeps = 1};
  options.run.threads = 1;
  std::vector<double> first;
  std::vector<double> next_chain;
  std::vector<double> next_beta;
  std::vector<double> next_seed;
  for (int seed = 0; seed < 2000; seed += 2) {
    options.run.seed = seed;
    const IsingResult result = ising(options);
    first.push_back(result.estimates[0].traces.at(0).energy.at(0));
    next_chain.push_back(result.estimates[0].traces.at(1).energy.at(0));
    next_beta.push_back(result.estimates[1].traces.at(0).energy.at(0));
    options.run.seed = seed + 1;
    next_seed.push_back(ising(options).estimates[0].traces.at(0).energy.at(0));
  }
  EXPECT_NEAR(correlation(first, next_chain), 0, 4);
  EXPECT_NEAR(correlation(first, next_beta), 0, 4);
  EXPECT_NEAR(correlation(first, next_seed), 0, 4);
}

}  // namespace
}  // namespace heatbath::test
