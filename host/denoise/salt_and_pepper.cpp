#include "host/denoise/salt_and_pepper.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/denoise/ring.hpp"

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 16;

/// Whether a value is one of nine alike in a row or a column, as at the border of a scan.
bool is_in_line(const PhotoView& view, int x, int y, int channel) {
  constexpr int kLength = 9;
  const auto run = [&](int right, int down) {
    int steps = 1;
    for (; steps < kLength; ++steps) {
      const int u = x + steps * right;
      const int v = y + steps * down;
      if (u < 0 || v < 0 || u >= view.width() || v >= view.height()) break;
      if (view.at(u, v, channel) != view.at(x, y, channel)) break;
    }
    return steps - 1;
  };
  return 1 + std::max(run(-1, 0) + run(1, 0), run(0, -1) + run(0, 1)) >= kLength;
}

/// Among neighbours that are far from an end of the range, other noise leaves more values near
/// that end than at it.
bool has_impulses_at(const PhotoView& view, float end, double unit) {
  int at_end = 0;
  int near_end = 0;
  const auto count = [&](int x, int y, int channel, float value) {
    if (std::abs(value - end) > 32 * unit) return;
    const auto is_far = [&](float other) { return std::abs(other - end) > 64 * unit; };
    if (x > 0 && x + 1 < view.width() && !is_far(view.at(x - 1, y, channel)) &&
        !is_far(view.at(x + 1, y, channel))) {
      return;
    }
    if (std::ranges::count_if(ring_round(view, x, y, channel), is_far) < 7) return;
    ++(value == end ? at_end : near_end);
  };
  view.for_each_value(count, view.step_for(kSampledPixels));
  return at_end >= 8 + 3 * near_end;
}

bool may_be_salt_or_pepper(const PhotoView& view, const PhotoRange& range, int x, int y,
                           int channel) {
  const float value = view.at(x, y, channel);
  return range.is_clipped(value) && !view.is_held(x, y) &&
         std::ranges::count(ring_round(view, x, y, channel), value) <= 5 &&
         !is_in_line(view, x, y, channel);
}

/// Impulses fall independently, so unlike stripes and letters a third or more have at most one
/// like them among their neighbours.
bool are_scattered(const PhotoView& view, const PhotoRange& range) {
  int balance = 0;
  const auto count = [&](int x, int y, int channel, float value) {
    if (!may_be_salt_or_pepper(view, range, x, y, channel)) return;
    balance += std::ranges::count(ring_round(view, x, y, channel), value) > 1 ? -1 : 2;
  };
  view.for_each_value(count, view.step_for(kSampledPixels));
  return balance > 0;
}

/// A drawing must show both, since the dots of print lie at one end alone.
bool has_salt_or_pepper(const PhotoView& view, const PhotoRange& range, bool is_drawing) {
  const auto ends = std::ranges::count_if(std::array{range.lowest, range.highest}, [&](float end) {
    return std::isfinite(end) && has_impulses_at(view, end, range.usual.unit());
  });
  return ends >= (is_drawing ? 2 : 1) && are_scattered(view, range);
}

}  // namespace

std::int64_t mark_salt_and_pepper(PhotoView& view, const PhotoRange& range, bool is_drawing) {
  if ((range.has_few_levels && !is_drawing) || !has_salt_or_pepper(view, range, is_drawing))
    return 0;
  std::int64_t count = 0;
  view.sift_values(
      [&](float /*left*/, float value, float /*right*/) {
        return std::min(value - range.lowest, range.highest - value) <= 0;
      },
      [&](int x, int y, int channel, float /*value*/) {
        if (!may_be_salt_or_pepper(view, range, x, y, channel)) return;
        view.suspect(x, y, channel);
        ++count;
      });
  return count;
}

}  // namespace heatbath
