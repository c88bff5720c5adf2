#include "host/denoise/photo_range.hpp"

#include <utility>
#include <vector>

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 15;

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

/// Whether there are at most 32 different values.
bool are_few_levels(const std::vector<float>& values) {
  constexpr std::size_t kFew = 32;
  std::vector<float> levels;
  for (const float value : values) {
    if (std::ranges::find(levels, value) == levels.end()) levels.push_back(value);
    if (levels.size() > kFew) return false;
  }
  return true;
}

}  // namespace

PhotoRange::PhotoRange(const PhotoView& view, float photon_size)
    : rounding(view.picture().depth == Depth::float32 ? 0 : 0.5F), photon(photon_size) {
  constexpr float kDimWhite = 48;
  const Depth depth = view.picture().depth;
  std::vector<float> sample;
  view.for_each_value([&](int, int, int, float value) { sample.push_back(value); },
                      view.step_for(kSampledPixels));
  has_few_levels = are_few_levels(sample);

  const auto is_bright = [](float value) { return value > kDimWhite; };
  Least least;
  Least negated;
  if (depth == Depth::uint8 && std::ranges::any_of(sample, is_bright)) {
    is_for_display = true;
  } else {
    view.sift_values(
        [&](float /*left*/, float value, float /*right*/) {
          return std::min(value - least.value, -value - negated.value) <= 0;
        },
        [&](int /*x*/, int /*y*/, int /*channel*/, float value) {
          least.add(value);
          negated.add(-value);
        });
    is_for_display = depth == Depth::uint8 && is_bright(-negated.value);
  }
  if (depth != Depth::uint8 && least.value < -negated.value) {
    const auto all = static_cast<double>(view.picture().pixels() * view.channels());
    lowest = least.cut(all);
    highest = -negated.cut(all);
  }
  if (depth != Depth::float32) {
    lowest = std::max(lowest, 0.0F);
    highest = std::min(highest, depth == Depth::uint8 ? 255.0F : 65535.0F);
  }
  usual =
      is_for_display ? Levels{0, Levels::kPriorWhite} : usual_levels({least.value, -negated.value});
  fit_usual(view);
}

void PhotoRange::fit_usual(const PhotoView& view) {
  constexpr double kLeastSteps = 8;
  if (is_for_display) return;
  std::vector<float> values;
  const auto add = [&](int x, int y, int channel, float value) {
    if (view.is_held(x, y) || view.is_suspect(x, y, channel) || is_clipped(value)) return;
    values.push_back(value);
  };
  view.for_each_value(add, view.step_for(kSampledPixels));
  if (!values.empty()) usual = usual_levels(std::move(values));
  const double step = std::max(2 * rounding, photon);
  usual.white = std::max(usual.white, usual.black + kLeastSteps * step);
}

}  // namespace heatbath
