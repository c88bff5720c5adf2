#pragma once

#include <cmath>
#include <vector>

#include "host/infer/graph_field.hpp"

namespace heatbath {

/// The logarithm of a ratio of normalisers, with its standard error.
struct LogRatio {
  double mean = -HUGE_VAL;
  double error = HUGE_VAL;
};

/// Z(1) / Z(the hottest beta) from a ladder's energies, by Bennett's acceptance ratio. With d the
/// gap between two betas and w = exp(-d (E - origin)), the colder's Z over the hotter's is exp(-d
/// origin) times the hotter's mean of w / (1 + w) over the colder's of 1 / (1 + w).
class Bridges {
 public:
  /// Reading the energies waits for the device, so it is done only at this interval.
  Bridges(const GraphField& field, int interval) : field_(field), interval_(interval) {}

  /// Call it after each observed sweep.
  void offer();

  /// From the sweeps after the first `forgotten`, and without the states that are forbidden. The
  /// error is from the differences between lanes, or between the two halves if that is larger.
  [[nodiscard]] LogRatio estimate(int forgotten) const;

  void describe(const Archive& archive);

 private:
  /// Rows of kMaxLanes sums, in pairs of a numerator and a denominator.
  struct Bin {
    int first_sweep;
    std::vector<double> sums;
  };

  [[nodiscard]] LogRatio estimate(std::span<const Bin> bins) const;

  const GraphField& field_;
  int interval_;
  int sweeps_ = 0;
  std::vector<double> origins_;  ///< For each gap, an energy between those of its ends.
  std::vector<Bin> bins_;
};

}  // namespace heatbath
