#pragma once

#include "heatbath/density.hpp"

/// Rayleigh(4) with the chi-square proposal, written as a user would.
struct OwnRayleigh {
  static constexpr int kVariables = 1;

  double hastings_weight = 1;

  [[nodiscard]] HEATBATH_LANES auto log_density(const auto& x) const {
    return log(x[0]) - x[0] * x[0] / 32;
  }

  HEATBATH_LANES auto propose(const auto& from, auto& to, auto& dice) const {
    const auto log_q = [](const auto& y, const auto& x) {
      return (x / 2 - 1) * log(y / 2) - y / 2 - lgamma(x / 2);
    };
    to[0] = 2 * dice.gamma(from[0] / 2);
    return hastings_weight * (log_q(from[0], to[0]) - log_q(to[0], from[0]));
  }
};
