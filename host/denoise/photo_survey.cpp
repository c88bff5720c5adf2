#include "host/denoise/photo_survey.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/model/picture.hpp"

namespace heatbath {
namespace {

int distinct_channels(const Picture& picture) {
  for (auto pixel = picture.values.begin(); pixel != picture.values.end();
       pixel += picture.channels) {
    if (!std::equal(pixel + 1, pixel + picture.channels, pixel)) return picture.channels;
  }
  return 1;
}

/// The noise level that the median second difference shows, along x if the window is 3 wide and
/// along y if it is 3 high. It is infinite if the picture has no such window.
double roughness(const Picture& picture, int channel, const HeldValues& held, const Levels& stored,
                 int width, int height) {
  const auto weight = [](int i, int length) { return length == 3 && i == 1 ? -2.0 : 1.0; };
  std::vector<float> responses;
  double clipped = 0;
  sample_pixels(picture, 0, [&](int left, int top) {
    if (left + width > picture.width || top + height > picture.height) return;
    const std::int64_t centre = picture.index(left + width / 2, top + height / 2, channel);
    if (held.holds(centre)) return;
    const float value = picture.values[centre];
    if (stored.clips && (value <= stored.black || value >= stored.white)) ++clipped;
    double response = 0;
    for (int i = 0; i < width * height; ++i) {
      response += weight(i % width, width) * weight(i / width, height) *
                  picture.at(left + i % width, top + i / width, channel);
    }
    responses.push_back(static_cast<float>(std::abs(response)));
  });
  if (responses.empty()) return std::numeric_limits<double>::infinity();

  // A second difference multiplies white noise's variance by 6, and clipping half of the values
  // leaves a third of it. The median size of a standard normal is 0.6745.
  const double gain = (width == height ? 36 : 6) *
                      std::max(1 - 1.33 * clipped / static_cast<double>(responses.size()), 0.1);
  return quantile(responses, 0.5) / 0.6745 / std::sqrt(gain);
}

/// Detail only adds to the roughness, so the smoothest direction says most about the noise.
double guess_noise(const Picture& picture, int channel, const HeldValues& held,
                   const Levels& stored) {
  const auto in = [&](int width, int height) {
    return roughness(picture, channel, held, stored, width, height);
  };
  const double least = std::min({in(3, 3), in(3, 1), in(1, 3)});
  return std::isfinite(least) ? least : 0;
}

/// Eight bits span what a screen shows. Deeper pictures may use any part of their range.
Levels levels_in_use(const Picture& picture, const HeldValues& held) {
  if (picture.depth == Depth::uint8) return {0, 255, true};
  std::vector<float> values;
  sample_pixels(picture, 0, [&](int x, int y) {
    for (int channel = 0; channel < picture.channels; ++channel) {
      if (!held.holds(picture.index(x, y, channel))) values.push_back(picture.at(x, y, channel));
    }
  });
  Levels levels = usual_levels(values.empty() ? picture.values : values);
  if (picture.depth == Depth::uint16) levels.white = std::max(levels.white, levels.black + 255);
  return levels;
}

/// The prior cannot see noise as fine as its own grain, so a quiet picture is shown to it with more
/// contrast. Being a mixture of scales, it takes that well.
double unit_for(const Levels& levels, double sigma) {
  constexpr double kLeastSeenSigma = 18;
  constexpr double kGreatestGain = 3;
  return std::clamp(sigma / kLeastSeenSigma, levels.unit() / kGreatestGain, levels.unit());
}

}  // namespace

PhotoSurvey::PhotoSurvey(const Picture& picture, const Levels& stored, std::optional<double> sigma)
    : held(picture),
      channels(distinct_channels(picture)),
      infer_noise(!sigma && !held.is_drawing()) {
  // The prior's widest scale does not reach much further than this.
  const Levels levels = levels_in_use(picture, held);
  least = levels.black - (levels.white - levels.black) / 2;
  greatest = levels.white + (levels.white - levels.black) / 2;
  for (std::int64_t i = 0; picture.depth != Depth::uint8 && i < std::ssize(picture.values); ++i) {
    if (picture.values[i] < least || picture.values[i] > greatest) held.hold(i);
  }
  for (int channel = 0; channel < channels; ++channel) {
    sigmas.push_back(infer_noise ? guess_noise(picture, channel, held, stored) : sigma.value_or(0));
  }
  // The guess errs upwards, but for chance. Far above it lies a false answer, in which the prior
  // smooths away whatever it has not seen in photographs and calls that noise.
  ceiling = 1.15 + 4 / std::sqrt(static_cast<double>(picture.pixels()));
  black = levels.black;
  unit = unit_for(levels, std::ranges::max(sigmas));
}

}  // namespace heatbath
