#include "host/denoise/flat_areas.hpp"

#include <algorithm>
#include <optional>

namespace heatbath {
namespace {

constexpr int kSide = 4;

bool are_alike(const PhotoView& view, int x, int y, int other_x, int other_y) {
  for (int channel = 0; channel < view.channels(); ++channel) {
    if (view.at(x, y, channel) != view.at(other_x, other_y, channel)) return false;
  }
  return true;
}

/// Of those that start in this column and cross this row.
void hold_flat_windows(PhotoView& view, int left, int row) {
  for (int top = row + 1 - kSide; top <= std::min(row, view.height() - kSide); ++top) {
    int alike = 0;
    while (alike < kSide * kSide &&
           are_alike(view, left, top, left + alike % kSide, top + alike / kSide)) {
      ++alike;
    }
    if (alike < kSide * kSide) continue;
    for (int i = 0; i < alike; ++i) view.hold(left + i % kSide, top + i / kSide);
  }
}

/// Whether the flat areas are one background, and most of what differs from it lies in solid
/// patches, as with cells on black. The strokes of a drawing are too thin for that.
bool has_objects_on_background(const PhotoView& view) {
  std::optional<float> background;
  bool is_one = true;
  view.for_each_value([&](int x, int y, int channel, float value) {
    if (channel > 0 || !view.is_held(x, y)) return;
    is_one &= background.value_or(value) == value;
    background = value;
  });
  if (!is_one) return false;
  double balance = 0;
  for (int top = 0; top + kSide <= view.height(); top += kSide) {
    for (int left = 0; left + kSide <= view.width(); left += kSide) {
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
  for (int top = 0; top < view.height(); top += kBlock) {
    for (int left = 0; left < view.width(); left += kBlock) {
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

bool hold_flat_areas(PhotoView& view) {
  // Every window crosses one of these rows, and in a noisy picture few have a run of equal pixels.
  for (int y = kSide - 1; y < view.height(); y += kSide) {
    int run = 1;
    for (int x = 1; x < view.width(); ++x) {
      run = are_alike(view, x, y, x - 1, y) ? run + 1 : 1;
      if (run >= kSide) hold_flat_windows(view, x + 1 - kSide, y);
    }
  }
  return is_drawing(view);
}

}  // namespace heatbath
