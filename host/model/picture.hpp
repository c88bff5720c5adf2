#pragma once

#include <cmath>
#include <vector>

#include "heatbath/picture.hpp"

namespace heatbath {

/// Up to this, the kernels can scale a picture in single precision.
inline constexpr float kLargestFloat = 1e35F;

/// Whether a float picture may have NaN for a missing value.
enum class Gaps { refused, allowed };

/// Throws InputError for a size that no picture may have.
void check_size(std::int64_t width, std::int64_t height);

/// Throws InputError unless the picture has a usable shape and finite values that fit its depth.
void check_picture(const Picture& picture, Gaps gaps = Gaps::refused);

/// The values that the prior takes for 0 and 255.
struct Levels {
  static constexpr float kPriorWhite = 255;

  double black;
  double white;

  /// Picture units for one of the prior's.
  [[nodiscard]] double unit() const { return (white - black) / kPriorWhite; }
};

/// Calls `visit(x, y)` on an even grid of some 30,000 pixels, of which `margin` columns and rows at
/// the right and the bottom are left out.
template <class Visit>
void sample_pixels(const Picture& picture, int margin, const Visit& visit) {
  const int step = 1 + static_cast<int>(std::sqrt(static_cast<double>(picture.pixels()) / 32768));
  for (int y = 0; y + margin < picture.height; y += step) {
    for (int x = 0; x + margin < picture.width; x += step) visit(x, y);
  }
}

/// The range of some values, less a few outliers. It is never empty.
Levels usual_levels(std::vector<float> values);

/// 0 to 255 for 8 bits. For 16, 0 to the least 2^n - 1 that holds the values, since cameras store
/// 10, 12 or 14 bits that way. For floats, usual_levels().
Levels levels_of(const Picture& picture);

}  // namespace heatbath
