#include "host/denoise/held_values.hpp"

#include <algorithm>

namespace heatbath {
namespace {

constexpr int kSide = 4;

bool is_flat(const Picture& picture, int left, int top, int channel) {
  for (int i = 1; i < kSide * kSide; ++i) {
    if (picture.at(left + i % kSide, top + i / kSide, channel) != picture.at(left, top, channel)) {
      return false;
    }
  }
  return true;
}

}  // namespace

HeldValues::HeldValues(const Picture& picture)
    : picture_(picture), free_values_(picture.channels, picture.pixels()) {
  // Every window crosses one of these rows, and in a noisy picture few have a run of equal values.
  for (int y = kSide - 1; y < picture.height; y += kSide) {
    for (int channel = 0; channel < picture.channels; ++channel) {
      int run = 1;
      for (int x = 1; x < picture.width; ++x) {
        run = picture.at(x, y, channel) == picture.at(x - 1, y, channel) ? run + 1 : 1;
        if (run >= kSide) hold_flat_windows(x + 1 - kSide, y, channel);
      }
    }
  }
}

/// Of those that start in this column and cross this row.
void HeldValues::hold_flat_windows(int left, int row, int channel) {
  for (int top = row + 1 - kSide; top <= std::min(row, picture_.height - kSide); ++top) {
    if (!is_flat(picture_, left, top, channel)) continue;
    for (int i = 0; i < kSide * kSide; ++i) {
      hold(picture_.index(left + i % kSide, top + i / kSide, channel));
    }
  }
}

void HeldValues::hold(std::int64_t index) {
  if (holds(index)) return;
  mask_.resize(picture_.values.size());
  mask_[index] = 1;
  --free_values_[index % picture_.channels];
}

bool HeldValues::is_drawing() const {
  constexpr int kBlock = 16;
  if (mask_.empty()) return false;
  // Of the blocks that are not wholly flat, those with some flat area less those with none.
  std::int64_t balance = 0;
  for (int top = 0; top < picture_.height; top += kBlock) {
    for (int left = 0; left < picture_.width; left += kBlock) {
      const int width = std::min(kBlock, picture_.width - left);
      const int pixels = width * std::min(kBlock, picture_.height - top);
      int flat = 0;
      for (int i = 0; i < pixels; ++i) {
        const auto pixel = mask_.begin() + picture_.index(left + i % width, top + i / width);
        flat += static_cast<int>(*std::min_element(pixel, pixel + picture_.channels));
      }
      if (flat < pixels) balance += flat > 0 ? pixels : -pixels;
    }
  }
  return balance >= 0;
}

}  // namespace heatbath
