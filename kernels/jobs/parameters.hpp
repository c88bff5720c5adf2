#pragma once

#include <cstdint>

#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// A scalar of a model that the field informs through one sufficient statistic.
struct Parameter {
  enum class Likelihood : std::uint32_t {
    /// `value` is log sigma of `trials` normal draws, and the statistic their sum of squares.
    /// The prior is flat in `value`.
    normal,
    /// `value` is the log odds of `trials` Bernoulli draws, and the statistic their successes.
    /// The prior is flat in the probability.
    bernoulli,
    /// `value` is the slope of a regression of y on x with unit variance. The statistic is the sum
    /// of x y, and `trials` that of x^2. The prior is flat.
    slope,
  };

  Likelihood likelihood;
  float trials;
  float statistic_unit;  ///< What one count of `statistic` stands for.
  float lowest;          ///< The prior's support, at most 64 wide.
  float highest;
  float value;
  std::uint64_t statistic = 0;    ///< Sweeps add to it; the chains read it as signed and reset it.
  std::uint64_t more_trials = 0;  ///< Likewise and in the same unit, where a sweep decides them.
  std::uint64_t observed = 0;     ///< Sum of (draw - lowest) / kUnit over the observed draws.
  std::uint64_t draws = 0;        ///< How many those are.

  static constexpr float kUnit = 0x1p-20F;
};

/// Redraws each of a range of parameters with an ensemble of Metropolis-Hastings chains. It rides
/// in the launch of another job, which must neither read nor inform those parameters.
struct ParameterChains {
  static constexpr int kChains = 32;

  Parameter* parameters = nullptr;
  int first = 0;
  int count = 0;
  Clock clock{};
  bool observe = false;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return count; }
};

}  // namespace heatbath
