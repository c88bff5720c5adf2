#include "host/stats/effective_size.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "host/stats/autocovariance.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

/// The sum over all lags by Geyer's initial monotone sequence, if that ends within the correlations
/// given. The even lag of the pair that ends it counts once, as in Stan and ArviZ.
std::optional<double> geyer_sum(std::span<const double> correlations, std::int64_t length) {
  double sum = -1;
  double least_pair = std::numeric_limits<double>::infinity();
  for (std::int64_t lag = 0; lag + 1 < std::ssize(correlations); lag += 2) {
    const double pair = correlations[lag] + correlations[lag + 1];
    if (pair < 0) return sum + std::max(correlations[lag], 0.0);
    if (pair == 0 || lag + 4 >= length) return sum + correlations[lag];
    least_pair = std::min(least_pair, pair);
    sum += 2 * least_pair;
  }
  return std::nullopt;
}

/// How many values are worth one independent draw, where `correlation` converts an autocovariance.
template <class Correlation>
double correlation_time(const Chains& chains, std::optional<double> centre,
                        Correlation correlation) {
  for (std::int64_t lags = 512;; lags *= 64) {
    std::vector<double> correlations = autocovariances(chains, lags, centre);
    std::ranges::transform(correlations, correlations.begin(), correlation);
    correlations[0] = 1;
    if (const auto sum = geyer_sum(correlations, chains.piece_length())) return *sum;
  }
}

double bounded_size(double size, double time) {
  return size / std::max(time, 1 / std::log10(size));
}

}  // namespace

double effective_size(const Chains& chains) {
  const auto size = static_cast<double>(chains.size());
  const Spread spread = spread_of(chains);
  const double variance =
      spread.within * (1 - 1 / static_cast<double>(chains.piece_length())) + spread.between;
  if (variance == 0) return size;
  return bounded_size(size, correlation_time(chains, std::nullopt, [&](double covariance) {
                        return 1 - (spread.within - covariance) / variance;
                      }));
}

double long_run_variance(const Chains& chains) {
  const double variance =
      variance_of(chains.values()) * (1 - 1 / static_cast<double>(chains.size()));
  if (variance == 0) return 0;
  const double time = correlation_time(chains, mean_of(chains.values()),
                                       [&](double covariance) { return covariance / variance; });
  return variance * std::max(time, 0.5);
}

double effective_size_of_ensemble(const Chains& chains, int superchains) {
  const std::int64_t groups =
      superchains == 0 ? chains.chains() : std::min<std::int64_t>(superchains, chains.chains());
  if (groups < 2) return kUnknown;
  const auto size = static_cast<double>(chains.values().size());
  const double variance = variance_of(chains.values());
  if (variance == 0) return size;

  const double mean = mean_of(chains.values());
  std::vector<double> totals(groups);
  for (std::int64_t chain = 0; chain < chains.chains(); ++chain) {
    for (const double value : chains.chain(chain)) totals[chain % groups] += value - mean;
  }
  const double time = static_cast<double>(groups) * variance_of(totals) / (size * variance);
  return bounded_size(size, time);
}

}  // namespace heatbath
