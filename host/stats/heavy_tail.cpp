#include "host/stats/heavy_tail.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/stats/sorted_draws.hpp"

namespace heatbath {
namespace {

/// The distances of draws from their median on one side, the farthest first.
class Tail {
 public:
  Tail(std::span<const double> sorted, bool is_upper)
      : sorted_(sorted), median_(quantile(sorted, 0.5)), is_upper_(is_upper) {}

  /// Hill's estimate of the shape from the given share of all draws, as the mean of the spacings
  /// i log(x_i / x_(i+1)). The widest is left out, for it may be the gap before a far mode.
  [[nodiscard]] double shape_beyond(double share) const {
    const std::size_t count = count_of(share);
    double sum = 0;
    double widest = 0;
    for (std::size_t i = 1; i <= count; ++i) {
      const double spacing = static_cast<double>(i) * std::log(distance(i - 1) / distance(i));
      sum += spacing;
      widest = std::max(widest, spacing);
    }
    return (sum - widest) / static_cast<double>(count - 1);
  }

  /// The shape from just two distances: halving the share multiplies the distance by 2^shape.
  [[nodiscard]] double shape_at(double share) const {
    return std::log2(distance(count_of(share / 2)) / distance(count_of(share)));
  }

 private:
  [[nodiscard]] std::size_t count_of(double share) const {
    return static_cast<std::size_t>(share * static_cast<double>(sorted_.size()));
  }

  [[nodiscard]] double distance(std::size_t depth) const {
    return std::abs(sorted_[is_upper_ ? sorted_.size() - 1 - depth : depth] - median_);
  }

  std::span<const double> sorted_;
  double median_;
  bool is_upper_;
};

bool is_heavy(const Tail& tail, double ess) {
  // More draws look farther out, but no faster than a random walk explores a Cauchy tail.
  const double share = std::min(0.05, 4 / std::sqrt(ess));

  // A log-normal tail shows a shape of 0.46 at 5%, which few draws must beat by a margin.
  const double least_shape = std::max(0.53, 0.46 * (1 + 2 / std::sqrt(share * ess)));
  const double shape = tail.shape_beyond(share);
  if (!std::isfinite(shape) || shape < least_shape) return false;

  // A light tail that is long beside the bulk, as a gamma's may be, looks light farther out.
  if (tail.shape_beyond(share / 4) < 0.38) return false;

  // Several far modes also raise the estimate, but not at every depth.
  return std::ranges::all_of(std::array{share / 4, share / 2, share, 2 * share},
                             [&](double depth) { return tail.shape_at(depth) > 0.3; });
}

}  // namespace

bool has_heavy_tail(std::span<const double> sorted, double ess) {
  ess = std::min(ess, static_cast<double>(sorted.size()));
  return ess >= 100 && (is_heavy({sorted, true}, ess) || is_heavy({sorted, false}, ess));
}

}  // namespace heatbath
