#include "host/model/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/stats/selection.hpp"

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

/// Down to this, the kernels can scale a picture in single precision.
constexpr double kLeastRange = 1e-33;

}  // namespace

Levels usual_levels(std::vector<float> values) {
  for (const double outliers : {0.002, 0.0}) {
    const Levels levels{select_quantile(values, outliers), select_quantile(values, 1 - outliers)};
    if (levels.white - levels.black >= kLeastRange) return levels;
  }
  const double size = std::abs(values[0]);
  return {values[0], values[0] + (size > 0 ? std::max(size, kLeastRange) : 1)};
}

void check_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > kMaxPixels / height) {
    throw InputError(
        fmt::format("a picture has from 1 to {} pixels, not {} x {}", kMaxPixels, width, height));
  }
  if (std::max(width, height) > kMaxSide) {
    throw InputError(fmt::format("a picture's sides are at most {} pixels long, not {} x {}",
                                 kMaxSide, width, height));
  }
}

void check_picture(const Picture& picture, Gaps gaps) {
  check_size(picture.width, picture.height);
  if (picture.channels != 1 && picture.channels != 3) {
    throw InputError(fmt::format("a picture has 1 or 3 channels, not {}", picture.channels));
  }
  if (std::ssize(picture.values) != picture.pixels() * picture.channels) {
    throw InputError(fmt::format("a picture of {} x {} x {} cannot have {} values", picture.width,
                                 picture.height, picture.channels, picture.values.size()));
  }
  const bool is_float = picture.depth == Depth::float32;
  const float whole_limit = picture.depth == Depth::uint8 ? 255 : 65535;
  const float greatest = is_float ? kLargestFloat : whole_limit;
  const float least = is_float ? -greatest : 0;
  const auto bad = std::ranges::find_if_not(picture.values, [&](float value) {
    return std::isnan(value) ? is_float && gaps == Gaps::allowed
                             : value >= least && value <= greatest;
  });
  if (bad != picture.values.end()) {
    const auto pixel = (bad - picture.values.begin()) / picture.channels;
    throw InputError(
        fmt::format("the pixel in column {}, row {} is {}, which is {}", pixel % picture.width,
                    pixel / picture.width, *bad,
                    is_float ? "not a number within +-1e35" : "outside the picture's depth"));
  }
}

Levels levels_of(const Picture& picture) {
  if (picture.depth == Depth::float32) return usual_levels(picture.values);
  if (picture.depth == Depth::uint8) return {0, 255};
  const auto greatest = static_cast<unsigned>(std::ceil(std::ranges::max(picture.values)));
  return {0, std::max(255.0, std::bit_ceil(greatest + 1) - 1.0)};
}

double psnr(const Picture& picture, const Picture& reference) {
  check_picture(reference);
  if (picture.width != reference.width || picture.height != reference.height ||
      picture.values.size() != reference.values.size()) {
    throw InputError(fmt::format("the picture is {} x {} x {} but the reference is {} x {} x {}",
                                 picture.width, picture.height, picture.channels, reference.width,
                                 reference.height, reference.channels));
  }
  double squares = 0;
  for (std::size_t i = 0; i < picture.values.size(); ++i) {
    const double error = double{picture.values[i]} - reference.values[i];
    squares += error * error;
  }
  const Levels levels = levels_of(reference);
  const double peak = levels.white - levels.black;
  return 10 * std::log10(peak * peak * static_cast<double>(picture.values.size()) / squares);
}

}  // namespace heatbath
