#include "host/fit/curvature.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace heatbath {
namespace {

constexpr int kPowerIterations = 12;

/// The covariance of the features, summed over the samples, times `direction`.
std::vector<double> covariance_times(const Problem& problem, RowsView rows,
                                     std::span<const double> direction) {
  std::vector<double> scores = problem.family.log_weights(rows, direction);
  const double mean =
      std::inner_product(direction.begin(), direction.end(), problem.sums.begin(), 0.0) /
      problem.samples;
  double total = 0;
  for (std::size_t row = 0; row < scores.size(); ++row)
    total += std::abs(scores[row] = rows.counts[row] * (scores[row] - mean));

  // Counts are whole numbers, whose sums must fit an int.
  const double unit = std::max(total, 1e-100) / std::numeric_limits<int>::max();
  std::vector<int> counts(scores.size());
  std::ranges::transform(scores, counts.begin(),
                         [unit](double score) { return static_cast<int>(score / unit); });
  rows.counts = counts;
  std::vector<double> product = problem.family.sums(rows);
  for (double& value : product) value *= unit;
  return product;
}

}  // namespace

double greatest_curvature(const Problem& problem, const RowsView& rows) {
  std::minstd_rand random;
  std::vector<double> vector(problem.family.size());
  for (double& value : vector) value = static_cast<double>(random()) * 0x1p-31;
  double length = 1;
  for (int iteration = 0; iteration < kPowerIterations && length > 0; ++iteration) {
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] /= length * problem.spreads[i];
    vector = covariance_times(problem, rows, vector);
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] /= problem.spreads[i];
    length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  }
  return std::max(length, 1.0);
}

}  // namespace heatbath
