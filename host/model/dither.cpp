#include "host/model/dither.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace heatbath {
namespace {

/// The light is what lies above the least value. Errors are summed along runs of pixels, in which
/// they cancel unless the picture is nearly level.
bool is_dim(const Picture& picture, int channel) {
  constexpr std::int64_t kRun = 64;
  float least = picture.values[channel];
  double sum = 0;
  double moved = 0;
  for (std::int64_t first = 0; first < picture.pixels(); first += kRun) {
    float error = 0;
    for (std::int64_t pixel = first; pixel < std::min(first + kRun, picture.pixels()); ++pixel) {
      const float value = picture.values[pixel * picture.channels + channel];
      least = std::min(least, value);
      sum += value;
      error += std::rint(value) - value;
    }
    moved += std::abs(error);
  }
  const double light = sum - least * static_cast<double>(picture.pixels());
  return moved > std::max(0.02 * light, 1.0);
}

/// Carries the error of rounding along Hilbert's curve, which fills each square before the next.
class Dither {
 public:
  Dither(Picture& picture, int channel) : picture_(picture), channel_(channel) {}

  /// The curve enters at the top left and leaves at the top right, unless it is transposed, turned
  /// by half a turn, or both.
  // NOLINTNEXTLINE(misc-no-recursion): once for each halving
  void fill(int left, int top, int side, bool is_transposed = false, bool is_turned = false) {
    if (left >= picture_.width || top >= picture_.height) return;
    if (side == 1) return round(picture_.values[picture_.index(left, top, channel_)]);
    for (int step = 0; step < 4; ++step) {
      bool is_right = (step >= 2) != is_turned;
      bool is_below = (step == 1 || step == 2) != is_turned;
      if (is_transposed) std::swap(is_right, is_below);
      fill(left + (is_right ? side / 2 : 0), top + (is_below ? side / 2 : 0), side / 2,
           is_transposed != (step == 0 || step == 3), is_turned != (step == 3));
    }
  }

 private:
  /// The carry stays from -1/2 to under 1/2, so a whole number stays as it is.
  void round(float& value) {
    const double whole = std::floor(value + carry_ + 0.5);
    carry_ += value - whole;
    value = static_cast<float>(whole);
  }

  Picture& picture_;
  int channel_;
  double carry_ = 0;
};

}  // namespace

std::optional<Picture> dithered_if_dim(const Picture& picture) {
  std::optional<Picture> result;
  const auto side = std::bit_ceil(static_cast<unsigned>(std::max(picture.width, picture.height)));
  for (int channel = 0; channel < picture.channels; ++channel) {
    if (!is_dim(picture, channel)) continue;
    if (!result) result = picture;
    Dither(*result, channel).fill(0, 0, static_cast<int>(side));
  }
  return result;
}

}  // namespace heatbath
