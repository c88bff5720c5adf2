#include "host/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace heatbath {
namespace {

using Chains = std::vector<std::vector<double>>;

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Of values that are centred on the mean of all the chains.
double autocovariance(const Chains& chains, std::ptrdiff_t lag) {
  double sum = 0;
  for (const auto& chain : chains) {
    sum = std::inner_product(chain.begin() + lag, chain.end(), chain.begin(), sum);
  }
  return sum / static_cast<double>(chains.size() * chains.front().size());
}

/// The sum of the autocovariances over all lags, by Geyer's initial monotone sequence. Chains that
/// disagree stay on one side of the common mean, which counts as correlation at every lag.
double long_run_variance(const Chains& chains) {
  const double variance = autocovariance(chains, 0);
  double sum = -variance;
  double last_pair = std::numeric_limits<double>::infinity();
  for (std::ptrdiff_t lag = 0; lag + 1 < std::ssize(chains.front()); lag += 2) {
    last_pair = std::min(last_pair, autocovariance(chains, lag) + autocovariance(chains, lag + 1));
    if (last_pair <= 0) break;
    sum += 2 * last_pair;
  }
  return std::max(sum, variance / 2);
}

}  // namespace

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

/// Of every chain, less their common mean.
Chains Series::centred_traces(std::span<const double> gradient) const {
  Chains traces;
  double centre = 0;
  for (int chain = 0; chain < chains(); ++chain) {
    centre += mean_of(traces.emplace_back(trace(chain, gradient))) / chains();
  }
  for (auto& means : traces) {
    for (double& mean : means) mean -= centre;
  }
  return traces;
}

Estimate Series::estimate(double value, std::span<const double> gradient) const {
  constexpr int kLeastDraws = 8;
  if (sums_.draws < kLeastDraws || !std::isfinite(value))
    return {value, kUnknown, kUnknown, kUnknown};
  const auto draws = static_cast<double>(sums_.draws * chains());
  const double spread = variance(gradient);
  if (spread <= 0) return {value, 0, draws, 1};

  const Chains traces = centred_traces(gradient);
  const double error_variance =
      long_run_variance(traces) * static_cast<double>(batch_size()) / draws;
  double between = 0;
  for (const std::span<const double> means : traces) {
    for (const auto half : {means.first(means.size() / 2), means.last(means.size() / 2)}) {
      between += std::pow(mean_of(half), 2) / (2 * chains());
    }
  }
  const double within = std::max(spread - between, spread * 1e-12);
  return {value, std::sqrt(error_variance), std::min(spread / error_variance, 2 * draws),
          std::sqrt(1 + between * (2 * chains()) / (2 * chains() - 1) / within)};
}

bool is_supported(const Estimate& estimate) { return estimate.rhat <= 1.05 && estimate.ess >= 50; }

}  // namespace heatbath
