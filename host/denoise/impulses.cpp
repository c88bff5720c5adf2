#include "host/denoise/impulses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 16;

/// A value's eight neighbours in order, mirrored at the picture's edge. A missing one counts as
/// the value itself.
using Ring = std::array<float, 8>;

Ring ring_round(const PhotoView& view, int x, int y, int channel) {
  const auto mirrored = [](int i, int count) { return i < 0 ? 1 : (i < count ? i : count - 2); };
  Ring ring;
  for (int i = 0; i < 8; ++i) {
    const int place = i < 4 ? i : i + 1;
    const float value = view.at(mirrored(x + place % 3 - 1, view.width()),
                                mirrored(y + place / 3 - 1, view.height()), channel);
    ring[i] = std::isnan(value) ? view.at(x, y, channel) : value;
  }
  std::ranges::sort(ring);
  return ring;
}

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

/// Judges how far values stand apart from their neighbours. A lens would have spread a real point
/// over more than one pixel.
class LoneValues {
 public:
  LoneValues(const PhotoView& view, double unit) : view_(view) {
    std::vector<float> spreads{0};
    view.for_each_value(
        [&](int x, int y, int channel, float /*value*/) {
          if (view.is_held(x, y)) return;
          const Ring ring = ring_round(view, x, y, channel);
          spreads.push_back(ring[5] - ring[2]);
        },
        view.step_for(kSampledPixels / 16));
    // White noise spreads the middle of a ring over 0.95 sigma.
    least_gap_ = 2.7 * quantile(spreads, 0.5) + 12 * unit;
  }

  /// Whether the gap between a value and its ring, less so many at each end, is `times` what noise
  /// and detail commonly make.
  [[nodiscard]] bool is_lone(int x, int y, int channel, int trimmed, double times) const {
    const float value = view_.at(x, y, channel);
    const auto is_near = [&](int column) {
      return column >= 0 && column < view_.width() &&
             std::abs(view_.at(column, y, channel) - value) < least_gap_ / 2;
    };
    if (is_near(x - 1) && is_near(x + 1)) return false;
    const Ring ring = ring_round(view_, x, y, channel);
    const float least = ring[trimmed];
    const float greatest = ring[7 - trimmed];
    return std::max(least - value, value - greatest) > times * (least_gap_ + ring[5] - ring[2]) &&
           !has_halo(x, y, channel);
  }

 private:
  /// Whether it is a bright point that lifts most of its four neighbours above those beyond them.
  [[nodiscard]] bool has_halo(int x, int y, int channel) const {
    if (x < 2 || y < 2 || x + 2 >= view_.width() || y + 2 >= view_.height()) return false;
    int lifted = 0;
    for (const auto& [right, down] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const float beyond = view_.at(x + 2 * right, y + 2 * down, channel);
      const float height = view_.at(x, y, channel) - beyond;
      const float lift = view_.at(x + right, y + down, channel) - beyond;
      lifted += height > 0 && lift > std::max<double>(height / 32, least_gap_ / 6) ? 1 : 0;
    }
    return lifted >= 3;
  }

  const PhotoView& view_;
  double least_gap_;
};

}  // namespace

bool has_few_levels(const PhotoView& view) {
  constexpr std::size_t kFew = 32;
  std::set<float> values;
  const auto add = [&](int /*x*/, int /*y*/, int /*channel*/, float value) {
    if (values.size() <= kFew) values.insert(value);
  };
  view.for_each_value(add, view.step_for(kSampledPixels));
  return values.size() <= kFew;
}

Impulses find_impulses(PhotoView& view, const PhotoRange& range, bool is_drawing) {
  if (std::min(view.width(), view.height()) < 3) return {};
  const double each = 1.0 / static_cast<double>(view.picture().pixels() * view.channels());
  Impulses found;

  if ((is_drawing || !has_few_levels(view)) && has_salt_or_pepper(view, range, is_drawing)) {
    view.for_each_value([&](int x, int y, int channel, float /*value*/) {
      if (!may_be_salt_or_pepper(view, range, x, y, channel)) return;
      view.suspect(x, y, channel);
      found.at_ends += each;
    });
  }
  // In an icon, single pixels are the design.
  constexpr int kLeastPixels = 48 * 48;
  if (is_drawing || view.picture().pixels() < kLeastPixels) return found;

  const LoneValues lone(view, range.usual.unit());
  const auto mark = [&](int trimmed, double times) {
    view.for_each_value([&](int x, int y, int channel, float value) {
      if (view.is_suspect(x, y, channel) || !lone.is_lone(x, y, channel, trimmed, times)) return;
      view.suspect(x, y, channel);
      (range.is_clipped(value) ? found.at_ends : found.between) += each;
    });
  };
  // The more there are, the more of them lie side by side, and the less doubt a value deserves.
  mark(0, 2.5);
  constexpr int kLeastToTell = 16;
  if (found.share() < kLeastToTell * each) return found;
  if (found.share() > 3e-4) mark(1, 1.5);
  if (found.between > 5e-3) mark(2, 0.6);
  return found;
}

}  // namespace heatbath
