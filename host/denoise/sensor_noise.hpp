#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace heatbath {

/// The variance of a sensor's noise: its read noise, and that of photons, which grows with their
/// number. Brightness runs from 0 to 1.
struct SensorNoise {
  /// Detail only adds to a measure of noise, so a band of brightness gives a bound on its variance.
  struct Bound {
    double blocks;
    double brightness;
    double variance;
  };

  /// Of those under every bound, the one with the most variance over all the blocks.
  static SensorNoise greatest_under(std::span<const Bound> bounds) {
    double blocks = 0;
    double middle = 1e-9;
    for (const Bound& bound : bounds) {
      blocks += bound.blocks;
      middle += (bound.brightness - middle) * bound.blocks / blocks;
    }
    SensorNoise best;
    double dark_share = 1;  // Of the variance at the mean brightness; it falls to 1e-4.
    for (int step = 0; step < 42 && blocks > 0; ++step, dark_share *= 0.8) {
      const SensorNoise shape{dark_share, (1 - dark_share) / std::max(middle, 1e-9)};
      double level = HUGE_VAL;
      for (const Bound& bound : bounds) {
        level = std::min(level, bound.variance / shape.variance(bound.brightness));
      }
      if (level > 1.01 * best.variance(middle)) best = {level * shape.at_black, level * shape.gain};
    }
    return best;
  }

  [[nodiscard]] double variance(double brightness) const { return at_black + gain * brightness; }

  double at_black = 0;
  double gain = 0;
};

}  // namespace heatbath
