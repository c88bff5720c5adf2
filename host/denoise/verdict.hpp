#pragma once

#include <cmath>

#include "heatbath/denoise.hpp"
#include "host/sampler/batches.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// Judges a picture by how far the batches of its chains disagree.
class Verdict {
 public:
  /// A run must be worth so many independent draws.
  static constexpr int kLeastDraws = 4;

  Verdict(Backend& backend, int chains, const Batches& batches, float variance_unit)
      : totals_(backend, 1),
        pooling_{chains, {batches.size(0), batches.size(1)}, variance_unit, totals_.data()} {}

  /// For the job that summarizes the picture.
  [[nodiscard]] const Pooling& pooling() const { return pooling_; }

  /// After that job, sets `converged` and `monte_carlo_error`. `unit` is that of the field.
  void give(Denoised& result, double unit) const {
    if (pooling_.chains == 1 && pooling_.batch_sizes[1] == 0) return;
    const VarianceTotals totals = totals_.read().front();
    const auto values = static_cast<double>(result.uncertainty.values.size());
    result.monte_carlo_error =
        unit * std::sqrt(pooling_.unit * static_cast<double>(totals.monte_carlo) / values);
    result.converged = kLeastDraws * totals.monte_carlo <= totals.posterior;
  }

 private:
  Buffer<VarianceTotals> totals_;
  Pooling pooling_;
};

}  // namespace heatbath
