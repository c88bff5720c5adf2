#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heatbath/estimate.hpp"

namespace heatbath {

/// What the draws of a few observables from several chains have come to.
class Series {
 public:
  /// Draws whose means are far from zero in units of their spread leave variances inaccurate.
  struct Sums {
    int chains;
    int observables;
    std::int64_t draws;  ///< Of each chain.
    std::int64_t batch_size;
    std::vector<double> batches;   ///< [batch][observable][chain]; the last may not be full.
    std::vector<double> products;  ///< [i (i + 1) / 2 + j] for j <= i
  };

  explicit Series(Sums sums);

  [[nodiscard]] int chains() const { return sums_.chains; }
  [[nodiscard]] std::int64_t batch_size() const { return sums_.batch_size; }
  [[nodiscard]] double mean(int observable) const { return means_[observable]; }

  /// For a function of the means, given its value and gradient there (the delta method).
  [[nodiscard]] Estimate estimate(double value, std::span<const double> gradient) const;

  /// The means of one chain's full batches, along the gradient.
  [[nodiscard]] std::vector<double> trace(int chain, std::span<const double> gradient) const;

 private:
  [[nodiscard]] double variance(std::span<const double> gradient) const;
  [[nodiscard]] std::vector<double> traces(std::span<const double> gradient) const;

  Sums sums_;
  std::vector<double> means_;
};

/// Whether an estimate may be trusted: R-hat at most 1.05, and at least 50 effective draws.
bool is_supported(const Estimate& estimate);

}  // namespace heatbath
