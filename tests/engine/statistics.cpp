#include "tests/engine/statistics.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace heatbath::test {

double chi_square_p(std::span<const double> counts, std::span<const double> weights) {
  const double draws_a_weight =
      std::reduce(counts.begin(), counts.end()) / std::reduce(weights.begin(), weights.end());
  double statistic = 0;
  int bins = 0;
  const auto add_bin = [&](double count, double expected) {
    statistic += (count - expected) * (count - expected) / std::max(expected, 1.0);
    ++bins;
  };
  double rare_count = 0;
  double rare_expected = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double expected = weights[i] * draws_a_weight;
    if (expected >= 10) {
      add_bin(counts[i], expected);
    } else {
      rare_count += counts[i];
      rare_expected += expected;
    }
  }
  if (rare_count + rare_expected > 0) add_bin(rare_count, rare_expected);
  return chi_square_tail(statistic, bins - 1);
}

double distribution_p(std::span<const double> draws, const std::function<double(double)>& cdf) {
  constexpr int kBins = 32;
  std::vector<double> counts(kBins);
  for (const double draw : draws) {
    ++counts[std::clamp(static_cast<int>(cdf(draw) * kBins), 0, kBins - 1)];
  }
  return chi_square_p(counts, std::vector<double>(kBins, 1));
}

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

double chi_square_tail(double statistic, double degrees) {
  return boost::math::gamma_q(degrees / 2, statistic / 2);
}

}  // namespace heatbath::test
