#pragma once

#include <heatbath/density.hpp>

/// A scale, a normal variable with that precision, and a third that follows the second:
///   t ~ gamma(shape),  x ~ normal(0, 1 / t),  y - x ~ logistic.
struct ThreeVariables {
  static constexpr int kVariables = 3;

  double shape = 4;

  [[nodiscard]] HEATBATH_LANES auto log_density(const auto& v) const {
    const auto& [t, x, y] = v;
    return (shape - 0.5) * log(t) - t - t * x * x / 2 - 2 * logaddexp((y - x) / 2, (x - y) / 2);
  }

  /// t and y are drawn exactly. x has no simple conditional, and takes a Metropolis-Hastings step.
  HEATBATH_LANES bool redraw(int i, auto& v, auto& dice) const {
    auto& [t, x, y] = v;
    if (i == 0) t = dice.gamma(shape + 0.5) / (1 + x * x / 2);
    if (i == 2) y = x + log(1 / dice.uniform() - 1);
    return i != 1;
  }
};
