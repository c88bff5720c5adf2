#include "host/denoise/flip_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/model/picture.hpp"

namespace heatbath {

Windows count_windows(const Picture& picture) {
  Windows windows;
  sample_pixels(picture, 2, [&](int left, int top) {
    const auto pixel = [&](int i) {
      return std::int64_t{top + i / 3} * picture.width + left + i % 3;
    };
    const auto is_like_first = [&](int i) { return same_colour(picture, pixel(i), pixel(0)); };
    ++windows.all;
    for (const int i : {1, 3}) windows.broken_bonds += is_like_first(i) ? 0 : 1;
    if (!std::ranges::all_of(std::array{1, 2, 3, 5, 6, 7, 8}, is_like_first)) return;
    ++windows.surrounded;
    if (!is_like_first(4)) ++windows.lone;
  });
  return windows;
}

SpinField::Bounds bounds_for(const Picture& picture) {
  const Windows windows = count_windows(picture);
  SpinField::Bounds bounds;

  // Flips make lone pixels, and drawings few. Beyond 35% of flips, which leave 3% of the pixels
  // surrounded, nothing could be saved; such a picture is more likely a pattern, and is left alone.
  const double rate = windows.lone / std::max(windows.surrounded, 1.0);
  if (rate == 0 || rate > 0.35 || windows.surrounded < 0.01 * windows.all) {
    bounds.greatest_flip_log_odds = bounds.least_flip_log_odds / 2;
    return bounds;
  }
  const double reach = 0.03 + 1 / std::sqrt(windows.lone);
  bounds.least_flip_log_odds = static_cast<float>(std::log(rate / (1 - rate)) - reach);
  bounds.greatest_flip_log_odds = static_cast<float>(std::log(rate / (1 - rate)) + reach);

  // The coupling may be as strong as that of a picture with half the boundary that this one shows,
  // once the flips' own broken bonds are allowed for.
  const double seen = windows.broken_bonds / (2 * windows.all);
  const double broken =
      std::clamp((seen - 2 * rate * (1 - rate)) / std::pow(1 - 2 * rate, 2) / 2, 3e-4, 0.1);
  bounds.greatest_coupling = static_cast<float>(std::log((1 - broken) / broken) / 4);
  return bounds;
}

}  // namespace heatbath
