#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heatbath/estimate.hpp"

namespace heatbath {

/// Draws of a few observables from several chains, in memory that does not grow with the draws:
/// each chain keeps up to 128 batch sums, which merge in pairs when they are full.
class Series {
 public:
  Series(int chains, int observables);

  /// One draw from every chain: [chain][observable]. To keep variances accurate, an observable
  /// should not be far from zero in units of its spread.
  void add(std::span<const double> draws);

  [[nodiscard]] double mean(int observable) const;

  /// For a function of the means, given its value and gradient there (the delta method).
  [[nodiscard]] Estimate estimate(double value, std::span<const double> gradient) const;

 private:
  static constexpr int kMaxBatches = 128;

  [[nodiscard]] double variance(std::span<const double> gradient) const;
  [[nodiscard]] std::vector<std::vector<double>> half_chains(
      std::span<const double> gradient) const;

  int chains_;
  int observables_;
  std::int64_t draws_ = 0;  ///< Of each chain.
  std::int64_t batch_size_ = 1;
  std::vector<std::vector<double>> batches_;  ///< Sums: [batch][chain][observable]
  std::vector<double> sums_;
  std::vector<double> products_;  ///< [i][j] for j <= i
};

/// Whether an estimate may be trusted: R-hat at most 1.05, and at least 50 effective draws.
bool is_supported(const Estimate& estimate);

}  // namespace heatbath
