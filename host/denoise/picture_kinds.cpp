#include "host/denoise/picture_kinds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "host/denoise/flip_survey.hpp"

namespace heatbath {
namespace {

/// Shading and antialiasing make many colours, some of them close together.
bool has_few_distinct_colours(const Picture& picture) {
  constexpr std::size_t kMostColours = 64;
  constexpr float kLeastGap = 16;
  std::vector<std::int64_t> examples;
  for (std::int64_t pixel = 0; pixel < picture.pixels(); ++pixel) {
    const auto is_near = [&](std::int64_t example) {
      return std::ranges::equal(colour_of(picture, pixel), colour_of(picture, example),
                                [](float a, float b) { return std::abs(a - b) < kLeastGap; });
    };
    const auto near = std::ranges::find_if(examples, is_near);
    if (near == examples.end()) {
      examples.push_back(pixel);
      if (examples.size() > kMostColours) return false;
    } else if (!same_colour(picture, pixel, *near)) {
      return false;
    }
  }
  return true;
}

}  // namespace

bool is_grey_in_colour(const Picture& picture) {
  if (picture.channels != 3) return false;
  const auto bits = [&](std::size_t at) {
    return std::bit_cast<std::uint32_t>(picture.values[at]);
  };
  for (std::size_t at = 0; at < picture.values.size(); at += 3) {
    if (bits(at) != bits(at + 1) || bits(at) != bits(at + 2)) return false;  // So NaN equals NaN.
  }
  return true;
}

Picture first_channel(const Picture& picture) {
  Picture grey{picture.width, picture.height, 1, picture.depth,
               std::vector<float>(picture.pixels())};
  for (std::int64_t pixel = 0; pixel < grey.pixels(); ++pixel) {
    grey.values[pixel] = picture.values[pixel * picture.channels];
  }
  return grey;
}

void repeat_as_colour(Picture& grey) {
  std::vector<float> values(3 * grey.values.size());
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = grey.values[at / 3];
  grey.values = std::move(values);
  grey.channels = 3;
}

bool is_noisy_label_map(const Picture& picture) {
  if (picture.channels != 3 || picture.depth != Depth::uint8) return false;
  // A drawing has next to no lone pixels, and a dithered photograph next to no flat windows.
  const Windows windows = count_windows(picture);
  return windows.surrounded > 0.03 * windows.all && windows.lone >= 5 &&
         windows.lone > 0.005 * windows.surrounded && windows.lone < 0.4 * windows.surrounded &&
         has_few_distinct_colours(picture);
}

}  // namespace heatbath
