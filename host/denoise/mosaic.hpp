#pragma once

// A sensor's raw mosaic, in which each pixel of a 2 x 2 cell has a colour of its own.

#include <cstdint>
#include <vector>

#include "heatbath/picture.hpp"

namespace heatbath {

/// Whether the finest detail in much of a grey picture repeats with every second pixel.
bool is_mosaic(const Picture& picture);

/// Moves the pixels of each place in the cell to a quarter of their own, or back from there. The
/// quarters are mirrored, so that they meet at the same part of the scene.
template <class T>
void sort_mosaic(std::vector<T>& values, int width, int height, bool back) {
  if (values.empty()) return;
  const auto place = [](int i, int length) { return i % 2 == 0 ? i / 2 : length - 1 - i / 2; };
  const std::vector<T> before = values;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::int64_t in_mosaic = std::int64_t{y} * width + x;
      const std::int64_t sorted = std::int64_t{place(y, height)} * width + place(x, width);
      values[back ? in_mosaic : sorted] = before[back ? sorted : in_mosaic];
    }
  }
}

}  // namespace heatbath
