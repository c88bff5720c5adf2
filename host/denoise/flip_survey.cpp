#include "host/denoise/flip_survey.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/denoise/dot_pattern.hpp"
#include "host/model/picture.hpp"

namespace heatbath {
namespace {

/// 3 x 3 pixels, which are numbered row by row.
struct Window {
  const Picture& picture;
  int left;
  int top;

  [[nodiscard]] bool is_like_first(int i) const {
    const std::int64_t first = std::int64_t{top} * picture.width + left;
    return same_colour(picture, first + std::int64_t{i / 3} * picture.width + i % 3, first);
  }

  [[nodiscard]] bool is_surrounded() const {
    return std::ranges::all_of(std::array{1, 2, 3, 5, 6, 7, 8},
                               [&](int i) { return is_like_first(i); });
  }
};

/// Whether the lone pixels in the middle of a picture are a pattern.
bool is_dotted(const Picture& picture) {
  constexpr int kSide = 320;
  const int left = std::max(picture.width - kSide, 0) / 2;
  const int top = std::max(picture.height - kSide, 0) / 2;
  std::vector<Dot> dots;
  for (int y = top; y + 2 < picture.height - top; ++y) {
    for (int x = left; x + 2 < picture.width - left; ++x) {
      const Window window{picture, x, y};
      if (!window.is_like_first(4) && window.is_surrounded()) dots.push_back({x, y, 0});
    }
  }
  return is_dot_pattern(dots, dots);
}

}  // namespace

Windows count_windows(const Picture& picture) {
  Windows windows;
  sample_pixels(picture, 2, [&](int left, int top) {
    const Window window{picture, left, top};
    ++windows.all;
    for (const int i : {1, 3}) windows.broken_bonds += window.is_like_first(i) ? 0 : 1;
    if (!window.is_surrounded()) return;
    ++windows.surrounded;
    if (!window.is_like_first(4)) ++windows.lone;
  });
  return windows;
}

SpinField::Bounds bounds_for(const Picture& picture) {
  const Windows windows = count_windows(picture);
  SpinField::Bounds bounds;

  // Flips make lone pixels, and drawings few. Beyond 35% of flips, which leave 3% of the pixels
  // surrounded, nothing could be saved; such a picture is more likely a pattern, and is left alone.
  const double rate = windows.lone / std::max(windows.surrounded, 1.0);
  if (rate == 0 || rate > 0.35 || windows.surrounded < 0.01 * windows.all || is_dotted(picture)) {
    // A lone pixel gains 8 J by flipping, which must stay well under what a flip costs.
    bounds.greatest_flip_log_odds = bounds.least_flip_log_odds + 1;
    bounds.greatest_coupling = 1;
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
