#include "host/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace heatbath {
namespace {

using Chains = std::vector<std::vector<double>>;

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

double mean_of(const std::vector<double>& values) {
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

Series::Series(int chains, int observables)
    : chains_(chains),
      observables_(observables),
      sums_(observables),
      products_(sums_.size() * observables) {}

void Series::add(std::span<const double> draws) {
  if (draws_ == kMaxBatches * batch_size_) {
    for (int batch = 0; batch < kMaxBatches / 2; ++batch) {
      std::ranges::transform(batches_[2 * batch], batches_[2 * batch + 1], batches_[batch].begin(),
                             std::plus());
    }
    batches_.resize(kMaxBatches / 2);
    batch_size_ *= 2;
  }
  if (draws_++ % batch_size_ == 0) batches_.emplace_back(draws.size());
  std::ranges::transform(batches_.back(), draws, batches_.back().begin(), std::plus());

  for (auto draw = draws.begin(); draw != draws.end(); draw += observables_) {
    for (int i = 0; i < observables_; ++i) {
      sums_[i] += draw[i];
      for (int j = 0; j <= i; ++j) products_[i * observables_ + j] += draw[i] * draw[j];
    }
  }
}

double Series::mean(int observable) const {
  return sums_[observable] / static_cast<double>(draws_ * chains_);
}

double Series::variance(std::span<const double> gradient) const {
  double sum = 0;
  for (int i = 0; i < observables_; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double covariance =
          products_[i * observables_ + j] / static_cast<double>(draws_ * chains_) -
          mean(i) * mean(j);
      sum += (i == j ? 1 : 2) * gradient[i] * gradient[j] * covariance;
    }
  }
  return sum;
}

/// The means of the full batches along the gradient, centred, with each chain cut in two.
Chains Series::half_chains(std::span<const double> gradient) const {
  const std::int64_t length = draws_ / batch_size_ / 2;
  Chains halves;
  double centre = 0;
  for (int half = 0; half < 2 * chains_; ++half) {
    auto& means = halves.emplace_back();
    for (std::int64_t batch = half % 2 * length; std::ssize(means) < length; ++batch) {
      const auto sums = batches_[batch].begin() + half / 2 * observables_;
      means.push_back(std::inner_product(gradient.begin(), gradient.end(), sums, 0.0) /
                      static_cast<double>(batch_size_));
    }
    centre += mean_of(means) / (2 * chains_);
  }
  for (auto& means : halves) {
    for (double& value : means) value -= centre;
  }
  return halves;
}

Estimate Series::estimate(double value, std::span<const double> gradient) const {
  constexpr int kLeastDraws = 8;
  if (draws_ < kLeastDraws || !std::isfinite(value)) return {value, kUnknown, kUnknown, kUnknown};
  const auto draws = static_cast<double>(draws_ * chains_);
  const double spread = variance(gradient);
  if (spread <= 0) return {value, 0, draws, 1};

  const Chains halves = half_chains(gradient);
  const double error_variance =
      long_run_variance(halves) * static_cast<double>(batch_size_) / draws;
  double between = 0;
  for (const auto& half : halves) between += std::pow(mean_of(half), 2) / (2 * chains_);
  const double within = std::max(spread - between, spread * 1e-12);
  return {value, std::sqrt(error_variance), std::min(spread / error_variance, 2 * draws),
          std::sqrt(1 + between * (2 * chains_) / (2 * chains_ - 1) / within)};
}

bool is_supported(const Estimate& estimate) { return estimate.rhat <= 1.05 && estimate.ess >= 50; }

}  // namespace heatbath
