#include "host/denoise/photo_range.hpp"

#include <vector>

namespace heatbath {
namespace {

/// The least of some values, and how many are that.
struct Least {
  float value = kInfinity;
  double count = 0;

  void add(float other) {
    if (other < value) *this = {other, 0};
    if (other == value) ++count;
  }

  /// A tail thins out, so values that pile up at its end were cut off there.
  [[nodiscard]] float cut(double of_all) const {
    return count >= std::max(4.0, 2e-4 * of_all) ? value : -kInfinity;
  }
};

}  // namespace

PhotoRange::PhotoRange(const PhotoView& view)
    : rounding(view.picture().depth == Depth::float32 ? 0 : 0.5F) {
  constexpr double kDimWhite = 48;
  constexpr double kLeastSteps = 8;
  const Depth depth = view.picture().depth;
  Least least;
  Least negated;
  double count = 0;
  view.for_each_value([&](int /*x*/, int /*y*/, int /*channel*/, float value) {
    least.add(value);
    negated.add(-value);
    ++count;
  });
  if (depth != Depth::uint8 && least.value < -negated.value) {
    lowest = least.cut(count);
    highest = -negated.cut(count);
  }
  if (depth != Depth::float32) {
    lowest = std::max(lowest, 0.0F);
    highest = std::min(highest, depth == Depth::uint8 ? 255.0F : 65535.0F);
  }

  std::vector<float> values;
  view.for_each_value(
      [&](int x, int y, int /*channel*/, float value) {
        if (!view.is_held(x, y) && !is_clipped(value)) values.push_back(value);
      },
      view.step_for(1 << 15));
  usual = usual_levels(values.empty() ? std::vector{least.value, -negated.value} : values);
  if (rounding > 0) usual.white = std::max(usual.white, usual.black + kLeastSteps);
  if (depth == Depth::uint8 && -negated.value > kDimWhite) usual = {0, Levels::kPriorWhite};
}

}  // namespace heatbath
