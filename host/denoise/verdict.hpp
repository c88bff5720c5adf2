#pragma once

#include <algorithm>
#include <cmath>

#include "heatbath/denoise.hpp"
#include "host/sampler/batches.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// What a job that summarizes a picture needs, and the totals that it leaves.
class Pool {
 public:
  Pool(Backend& backend, int chains, const Batches& batches, float variance_unit)
      : totals_(backend, 1),
        pooling_{chains, {batches.size(0), batches.size(1)}, variance_unit, totals_.data()} {}

  [[nodiscard]] const Pooling& pooling() const { return pooling_; }
  [[nodiscard]] VarianceTotals totals() const { return totals_.read().front(); }

 private:
  Buffer<VarianceTotals> totals_;
  Pooling pooling_;
};

/// Judges a picture by how far the batches of its chains disagree.
class Verdict {
 public:
  /// A run must be worth so many independent draws.
  static constexpr int kLeastDraws = 4;

  /// After the job that summarizes so many pixels. `unit` is that of the field.
  void add(const Pool& pool, double pixels, double unit) {
    const Pooling& pooling = pool.pooling();
    const VarianceTotals totals = pool.totals();
    can_tell_ &= pooling.chains > 1 || pooling.batch_sizes[1] > 0;
    // Chains that start alike agree after one sweep, however many they are.
    sweeps_ = std::min(sweeps_, pooling.batch_sizes[0] + pooling.batch_sizes[1]);
    pixels_ += pixels;
    posterior_ += unit * unit * pooling.unit * static_cast<double>(totals.posterior);
    monte_carlo_ += unit * unit * pooling.unit * static_cast<double>(totals.monte_carlo);
  }

  /// Sets `converged` and `monte_carlo_error`.
  void give(Denoised& result) const {
    if (!can_tell_) return;
    result.monte_carlo_error = std::sqrt(monte_carlo_ / pixels_);
    result.converged = sweeps_ == kLeastDraws && kLeastDraws * monte_carlo_ <= posterior_;
  }

 private:
  bool can_tell_ = true;
  int sweeps_ = kLeastDraws;  ///< The fewest of any part, up to those needed.
  double pixels_ = 0;
  double posterior_ = 0;
  double monte_carlo_ = 0;
};

}  // namespace heatbath
