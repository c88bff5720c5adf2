#pragma once

#include <algorithm>
#include <cmath>

namespace heatbath {

/// Makes floats of a picture's doubles, and keeps track of what that loses.
class Narrowing {
 public:
  float operator()(double value) {
    const auto narrow = static_cast<float>(value);
    if (!std::isfinite(value)) return narrow;
    least_ = std::min(least_, value);
    greatest_ = std::max(greatest_, value);
    worst_rounding_ = std::max(worst_rounding_, std::abs(narrow - value));
    return narrow;
  }

  /// Throws InputError if the floats have lost what the doubles showed.
  void check() const;

 private:
  double least_ = HUGE_VAL;
  double greatest_ = -HUGE_VAL;
  double worst_rounding_ = 0;
};

}  // namespace heatbath
