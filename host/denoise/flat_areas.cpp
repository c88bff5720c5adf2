#include "host/denoise/flat_areas.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace heatbath {
namespace {

constexpr int kSide = 4;
constexpr double kSampledPixels = 300'000;

bool are_alike(const PhotoView& view, int x, int y, int other_x, int other_y) {
  for (int channel = 0; channel < view.channels(); ++channel) {
    if (view.at(x, y, channel) != view.at(other_x, other_y, channel)) return false;
  }
  return true;
}

/// How many pixels above and below one are like it, up to what a window can use.
struct Reach {
  int up = 0;
  int down = 0;

  bool operator==(const Reach&) const = default;
};

Reach reach_of(const PhotoView& view, int x, int y) {
  const auto steps = [&](int down, int most) {
    int count = 0;
    while (count < std::min(most, kSide - 1) && are_alike(view, x, y, x, y + down * (count + 1))) {
      ++count;
    }
    return count;
  };
  return {steps(-1, y), steps(1, view.height() - 1 - y)};
}

/// Of those that cross a row within a run of like pixels.
void hold_flat_windows(PhotoView& view, int first, int end, int y) {
  std::array<Reach, kSide> columns;
  Reach last;
  for (int x = first; x < end; ++x) {
    columns[x % kSide] = reach_of(view, x, y);
    const Reach shared{std::ranges::min(columns, {}, &Reach::up).up,
                       std::ranges::min(columns, {}, &Reach::down).down};
    const int fresh = std::exchange(last, shared) == shared ? 1 : kSide;
    if (shared.up + 1 + shared.down < kSide) continue;
    for (int row = y - shared.up; row <= y + shared.down; ++row) {
      for (int i = 0; i < fresh; ++i) view.hold(x - i, row);
    }
  }
}

/// Whether the flat areas are one background, and most of what differs from it lies in solid
/// patches, as with cells on black. The strokes of a drawing are too thin for that.
bool has_objects_on_background(const PhotoView& view) {
  std::optional<float> background;
  bool is_one = true;
  const int step = view.step_for(kSampledPixels);
  const auto compare = [&](int x, int y, int channel, float value) {
    if (channel > 0 || !view.is_held(x, y)) return;
    is_one &= background.value_or(value) == value;
    background = value;
  };
  view.for_each_value(compare, step);
  if (!background || !is_one) return false;
  double balance = 0;
  for (int top = 0; top + kSide <= view.height(); top += step * kSide) {
    for (int left = 0; left + kSide <= view.width(); left += step * kSide) {
      double sum = 0;
      bool is_solid = true;
      for (int i = 0; i < kSide * kSide; ++i) {
        const float value = view.at(left + i % kSide, top + i / kSide, 0);
        sum += std::fmax(std::abs(value - *background), 0);
        is_solid &= value != *background;
      }
      balance += is_solid ? sum : -sum;
    }
  }
  return balance > 0;
}

/// Of the blocks that are not wholly flat, those with some flat area outweigh those with none.
bool is_drawing(const PhotoView& view) {
  constexpr int kBlock = 16;
  std::int64_t balance = 0;
  bool has_flat_area = false;
  const int step = kBlock * view.step_for(kSampledPixels);
  for (int top = 0; top < view.height(); top += step) {
    for (int left = 0; left < view.width(); left += step) {
      int seen = 0;
      int flat = 0;
      const int width = std::min(kBlock, view.width() - left);
      for (int i = 0; i < width * std::min(kBlock, view.height() - top); ++i) {
        seen += static_cast<int>(!std::isnan(view.at(left + i % width, top + i / width, 0)));
        flat += static_cast<int>(view.is_held(left + i % width, top + i / width));
      }
      if (flat < seen) balance += flat > 0 ? seen : -seen;
      has_flat_area |= flat > 0;
    }
  }
  return has_flat_area && balance >= 0 && !has_objects_on_background(view);
}

}  // namespace

bool hold_flat_areas(PhotoView& view, std::optional<float> except_level) {
  std::pair<int, int> searched{};  // The row and the column that the last run ended at.
  const auto search = [&](int x, int y, int /*channel*/, float value) {
    if (std::pair(y, x) < searched || value == except_level) return;
    const int first = x > 0 && are_alike(view, x, y, x - 1, y) ? x - 1 : x;
    int end = x + 1;
    while (end < view.width() && are_alike(view, x, y, end, y)) ++end;
    searched = {y, end};
    if (end - first >= kSide) hold_flat_windows(view, first, end, y);
  };
  // Every window crosses one of these rows, and in a noisy picture few have a run of equal pixels.
  view.sift_values(
      [](float left, float value, float right) {
        return std::abs(left - value) + std::abs(right - value) == 0;
      },
      search, kSide);
  return view.has_marks() && is_drawing(view);
}

}  // namespace heatbath
