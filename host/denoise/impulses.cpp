#include "host/denoise/impulses.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "host/denoise/ring.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 16;

/// A gap so many times the common one leaves no doubt that a value stands alone.
constexpr double kSure = 2.5;

double share_of_one(const PhotoView& view) {
  return 1.0 / static_cast<double>(view.picture().pixels() * view.channels());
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

/// Judges how far values stand apart from their neighbours. A lens would have spread a real point
/// over more than one pixel.
class LoneValues {
 public:
  LoneValues(const PhotoView& view, const PhotoRange& range)
      : view_(view), reach_(range.within_reach(kInfinity)) {
    std::vector<float> spreads{0};
    view.for_each_value(
        [&](int x, int y, int channel, float /*value*/) {
          if (view.is_held(x, y)) return;
          const Ring ring = sorted(ring_round(view, x, y, channel));
          spreads.push_back(ring[5] - ring[2]);
        },
        view.step_for(kSampledPixels / 16));
    // White noise spreads the middle of a ring over 0.95 sigma, and sparse counts not at all.
    const double sigma = select_median(spreads) / 0.95;
    least_gap_ = 2.565 * sigma + std::max(12 * range.usual.unit(), 4.0 * range.photon);
    calm_span_ = 5 * sigma + 4 * (range.rounding + range.photon);
  }

  /// Whether a value's ring spans more than noise would make it. Beside a value far beyond the
  /// usual range, it must also span an eighth of its height.
  [[nodiscard]] bool is_amid_detail(int x, int y, int channel) const {
    const float value = view_.at(x, y, channel);
    const auto [least, greatest] = std::ranges::minmax(ring_round(view_, x, y, channel));
    return greatest - least > calm_span_ &&
           (value <= reach_ || 8 * (greatest - least) > value - least);
  }

  /// How many values surely stand alone on calm ground, and how many amid detail.
  [[nodiscard]] std::pair<int, int> census() const {
    std::pair<int, int> counts;
    for_each_lone(0, kSure, [&](int x, int y, int channel, float /*value*/) {
      ++(is_amid_detail(x, y, channel) ? counts.second : counts.first);
    });
    return counts;
  }

  /// Whether suspects are far rarer on calm ground than overall. An impulse falls without regard
  /// to its neighbours, so most are then detail, such as the strokes of small print.
  [[nodiscard]] bool do_suspects_follow_detail() const {
    std::array<double, 2> values{};  // Calm, and amid detail.
    std::array<double, 2> suspects{};
    const auto count = [&](int x, int y, int channel, float /*value*/) {
      if (view_.is_held(x, y)) return;
      const bool is_amid = is_amid_detail(x, y, channel);
      ++values[is_amid ? 1 : 0];
      if (view_.is_suspect(x, y, channel)) ++suspects[is_amid ? 1 : 0];
    };
    view_.for_each_value(count, view_.step_for(kSampledPixels));
    const double expected =
        (suspects[0] + suspects[1]) * values[0] / std::max(values[0] + values[1], 1.0);
    return expected > 24 && 4 * suspects[0] < expected;
  }

  /// Visits the values, but for suspects, whose gap from their ring, less so many at each end, is
  /// `times` what noise and detail commonly make.
  template <class Visit>
  void for_each_lone(int trimmed, double times, const Visit& visit) const {
    const auto least = static_cast<float>(times * least_gap_);
    const int sides = trimmed == 0 ? 2 : 1;
    const auto stands_out = [=](float left, float value, float right) {
      return static_cast<int>(std::abs(value - left) > least) +
                 static_cast<int>(std::abs(value - right) > least) >=
             sides;
    };
    view_.sift_values(stands_out, [&](int x, int y, int channel, float value) {
      const auto beside = [&](int column) {
        return view_.at(mirrored(column, view_.width()), y, channel);
      };
      if (!stands_out(beside(x - 1), value, beside(x + 1)) || view_.is_suspect(x, y, channel))
        return;
      if (is_lone(x, y, channel, trimmed, times)) visit(x, y, channel, value);
    });
  }

 private:
  /// Where values are so thick that 2 are trimmed, a halo is more likely another of them.
  [[nodiscard]] bool is_lone(int x, int y, int channel, int trimmed, double times) const {
    const float value = view_.at(x, y, channel);
    Ring ring = ring_round(view_, x, y, channel);
    const auto is_near = [&](float other) { return std::abs(other - value) <= times * least_gap_; };
    if (std::ranges::count_if(ring, is_near) > trimmed) return false;
    ring = sorted(ring);
    return std::max(ring[trimmed] - value, value - ring[7 - trimmed]) >
               times * (least_gap_ + ring[5] - ring[2]) &&
           (trimmed > 1 || !has_halo(x, y, channel, {1, 0}) || !has_halo(x, y, channel, {0, 1}));
  }

  /// Whether a bright point lifts a neighbour along an axis above the pixel beyond. Wherever it
  /// lies in its pixel, a Gaussian of 0.4 pixels lifts one by over 1 / 32 of its height.
  [[nodiscard]] bool has_halo(int x, int y, int channel, std::array<int, 2> axis) const {
    const auto at = [&](int steps) {
      return view_.at(std::clamp(x + steps * axis[0], 0, view_.width() - 1),
                      std::clamp(y + steps * axis[1], 0, view_.height() - 1), channel);
    };
    return std::ranges::any_of(std::array{-1, 1}, [&](int way) {
      const float ground = at(2 * way);
      const float height = at(0) - ground;
      return height > 0 && at(way) - ground > std::max<double>(height / 32, least_gap_ / 4);
    });
  }

  const PhotoView& view_;
  float reach_;
  double least_gap_;
  double calm_span_;
};

/// Adds them to what was found, narrows the usual range to the rest, and returns their x, y and
/// channel.
std::vector<std::array<int, 3>> mark_lone_values(PhotoView& view, PhotoRange& range,
                                                 Impulses& found, bool spares_detail) {
  std::vector<std::array<int, 3>> marked;
  const double each = share_of_one(view);
  std::vector<float> lone_values;
  // Many hot pixels stretch the range, and so hide the fainter ones until it is fitted again.
  for (int round = 0; round < 4; ++round) {
    const LoneValues lone(view, range);
    const auto mark = [&](int x, int y, int channel, float value) {
      const bool may_be_detail =
          found.are_too_few || (spares_detail && range.within_reach(value) == value);
      if (may_be_detail && lone.is_amid_detail(x, y, channel)) return;
      view.suspect(x, y, channel);
      marked.push_back({x, y, channel});
      (range.is_clipped(value) ? found.at_ends : found.between) += each;
      if (!range.is_clipped(value)) lone_values.push_back(value);
    };
    // The more there are, the more of them lie side by side, and the less doubt a value deserves.
    lone.for_each_lone(0, kSure, mark);
    constexpr int kLeastToTell = 16;
    if (found.share() > std::max(3e-4, kLeastToTell * each)) lone.for_each_lone(1, 1.5, mark);
    if (found.between > std::max(5e-3, kLeastToTell * each)) {
      lone.for_each_lone(2, found.between - found.beyond > 5e-3 ? 0.6 : 1.5, mark);
    }
    if (lone_values.empty()) break;
    const double unit = range.usual.unit();
    range.fit_usual(view);
    const auto is_beyond = [&](float value) { return range.within_reach(value) != value; };
    found.beyond = each * static_cast<double>(std::ranges::count_if(lone_values, is_beyond));
    if (range.usual.unit() > unit / 2) break;
  }
  return marked;
}

}  // namespace

Impulses find_impulses(PhotoView& view, PhotoRange& range, bool is_drawing) {
  if (std::min(view.width(), view.height()) < 3) return {};
  Impulses found;

  if ((is_drawing || !range.has_few_levels) && has_salt_or_pepper(view, range, is_drawing)) {
    view.sift_values(
        [&](float /*left*/, float value, float /*right*/) {
          return std::min(value - range.lowest, range.highest - value) <= 0;
        },
        [&](int x, int y, int channel, float /*value*/) {
          if (!may_be_salt_or_pepper(view, range, x, y, channel)) return;
          view.suspect(x, y, channel);
          found.at_ends += share_of_one(view);
        });
  }
  if (is_drawing || view.is_icon()) return found;

  if (found.at_ends == 0) {
    // Glints and fine points lie amid detail, while hot pixels fall anywhere.
    const auto [calm, amid_detail] = LoneValues(view, range).census();
    if (calm == 0 || 5 * calm < amid_detail) return found;
    found.are_too_few = calm < 3;
  }
  const Impulses at_first = found;
  const PhotoRange whole = range;
  const auto marked = mark_lone_values(view, range, found, /*spares_detail=*/false);
  if (marked.empty() || !LoneValues(view, range).do_suspects_follow_detail()) return found;

  for (const auto [x, y, channel] : marked) view.acquit(x, y, channel);
  range = whole;
  found = at_first;
  mark_lone_values(view, range, found, /*spares_detail=*/true);
  found.are_too_few = true;
  return found;
}

}  // namespace heatbath
