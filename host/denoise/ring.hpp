#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "host/denoise/photo_view.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// For i from -1 to `count`, which is at least 2.
inline int mirrored(int i, int count) {
  if (i < 0) return 1;
  return i < count ? i : count - 2;
}

/// A value's eight neighbours, row by row, mirrored at the picture's edge. A missing one counts as
/// the value itself.
using Ring = std::array<float, 8>;

inline Ring ring_round(const PhotoView& view, int x, int y, int channel) {
  Ring ring;
  HB_UNROLL
  for (int i = 0; i < 8; ++i) {
    const int place = i < 4 ? i : i + 1;
    const float value = view.at(mirrored(x + place % 3 - 1, view.width()),
                                mirrored(y + place / 3 - 1, view.height()), channel);
    ring[i] = std::isnan(value) ? view.at(x, y, channel) : value;
  }
  return ring;
}

inline Ring sorted(Ring ring) {
  std::ranges::sort(ring);
  return ring;
}

}  // namespace heatbath
