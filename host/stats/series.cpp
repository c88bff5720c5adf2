#include "host/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/stats/effective_size.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {

Series::Series(Sums sums) : sums_(std::move(sums)), means_(sums_.observables) {
  const auto draws = static_cast<double>(sums_.draws * sums_.chains);
  for (std::int64_t i = 0; i < std::ssize(sums_.batches); ++i) {
    means_[i / sums_.chains % sums_.observables] += sums_.batches[i];
  }
  for (double& mean : means_) mean /= draws;
}

std::vector<double> Series::trace(int chain, std::span<const double> gradient) const {
  std::vector<double> means(sums_.draws / sums_.batch_size);
  std::size_t place = chain;
  for (double& mean : means) {
    for (const double slope : gradient) {
      mean += slope * sums_.batches[place] / static_cast<double>(sums_.batch_size);
      place += sums_.chains;
    }
  }
  return means;
}

double Series::variance(std::span<const double> gradient) const {
  const auto draws = static_cast<double>(sums_.draws * sums_.chains);
  auto product = sums_.products.begin();
  double sum = 0;
  for (int i = 0; i < sums_.observables; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double covariance = *product++ / draws - mean(i) * mean(j);
      sum += (i == j ? 1 : 2) * gradient[i] * gradient[j] * covariance;
    }
  }
  return sum;
}

/// Of one chain after another.
std::vector<double> Series::traces(std::span<const double> gradient) const {
  std::vector<double> all;
  for (int chain = 0; chain < chains(); ++chain) {
    const std::vector<double> means = trace(chain, gradient);
    all.insert(all.end(), means.begin(), means.end());
  }
  return all;
}

Estimate Series::estimate(double value, std::span<const double> gradient) const {
  constexpr int kLeastDraws = 8;
  if (sums_.draws < kLeastDraws || !std::isfinite(value))
    return {value, kUnknown, kUnknown, kUnknown};
  const auto draws = static_cast<double>(sums_.draws * chains());
  const double spread = variance(gradient);
  if (spread <= 0) return {value, 0, draws, 1};

  const std::vector<double> means = traces(gradient);
  const double error_variance = long_run_variance({means, chains(), Chains::Pieces::whole}) *
                                static_cast<double>(batch_size()) / draws;
  const double between = spread_of({means, chains(), Chains::Pieces::halves}).between;
  const double within = std::max(spread - between * (1 - 0.5 / chains()), spread * 1e-12);
  return {value, std::sqrt(error_variance), std::min(spread / error_variance, 2 * draws),
          std::sqrt(1 + between / within)};
}

bool is_supported(const Estimate& estimate) { return estimate.rhat <= 1.05 && estimate.ess >= 50; }

}  // namespace heatbath
