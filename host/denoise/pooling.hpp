#pragma once

#include <cmath>
#include <cstdint>
#include <span>

#include "heatbath/denoise.hpp"

namespace heatbath {

/// Pools each pixel's batch means, over all chains, and judges the picture by how they disagree.
class Pooling {
 public:
  struct Batch {
    double draws;
    double mean;
  };
  struct Pooled {
    double mean;
    double squares;  ///< The sum of draws (batch mean - mean)^2.
  };

  /// `batches` is how many of each pixel's batches hold draws, and `draws` their total.
  Pooling(int batches, double draws) : batches_(batches), draws_(draws) {}

  [[nodiscard]] double draws() const { return draws_; }

  [[nodiscard]] Pooled pool(std::span<const Batch> batches) const {
    Pooled pooled{};
    for (const Batch& batch : batches) pooled.mean += batch.draws * batch.mean;
    pooled.mean /= draws_;
    for (const Batch& batch : batches) {
      pooled.squares += batch.draws * (batch.mean - pooled.mean) * (batch.mean - pooled.mean);
    }
    return pooled;
  }

  /// The squared Monte Carlo error of a pixel's mean, or 0 if there is one batch alone.
  [[nodiscard]] double error_variance(const Pooled& pooled) const {
    return batches_ < 2 ? 0 : pooled.squares / ((batches_ - 1) * draws_);
  }

  /// Counts a pixel, of the given posterior variance, towards the verdict.
  void add(const Pooled& pooled, double variance) {
    error_variance_ += error_variance(pooled);
    variance_ += variance;
  }

  /// Sets `monte_carlo_error`, in multiples of `unit`, and `converged`.
  void judge(Denoised& result, std::int64_t pixels, double unit) const {
    // The run must be worth four independent draws.
    constexpr double kLargestShareOfVariance = 0.25;
    if (batches_ < 2) return;
    result.monte_carlo_error = unit * std::sqrt(error_variance_ / static_cast<double>(pixels));
    result.converged = error_variance_ <= kLargestShareOfVariance * variance_;
  }

 private:
  int batches_;
  double draws_;
  double error_variance_ = 0;
  double variance_ = 0;
};

}  // namespace heatbath
