#pragma once

#include "heatbath/picture.hpp"

namespace heatbath {

/// Throws InputError unless the picture has a usable shape and finite values that fit its depth.
void check_picture(const Picture& picture);

/// The values that the prior takes for 0 and 255.
struct Levels {
  static constexpr float kPriorWhite = 255;

  double black;
  double white;
  bool clips;  ///< Whether values were rounded, and cut off at these two.

  /// Picture units for one of the prior's.
  [[nodiscard]] double unit() const { return (white - black) / kPriorWhite; }
};

/// 0 to 255 for 8 bits. For 16, 0 to the least 2^n - 1 that holds the values, since cameras store
/// 10, 12 or 14 bits that way. For floats, the range of the values less a few outliers.
Levels levels_of(const Picture& picture);

}  // namespace heatbath
