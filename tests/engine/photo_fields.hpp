#pragma once

// Fields of photographs that are small or simple enough to have exact answers.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host/model/photo_field.hpp"
#include "tests/engine/exact_prior.hpp"

namespace heatbath::test {

/// `value(x, y, channel)` in every chain.
template <class Value>
auto laid_out(const PhotoGrid& grid, const Value& value) {
  std::vector<decltype(value(0, 0, 0))> values(grid.size());
  for (int plane = 0; plane < grid.planes(); ++plane) {
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) {
        values[grid.index(plane, y, x)] = value(x, y, plane / grid.chains);
      }
    }
  }
  return values;
}

template <class Pixel, class Datum>
PhotoStart start_from(const PhotoGrid& grid, const Pixel& pixel, const Datum& datum,
                      const PlaneNoise& noise) {
  PhotoStart start(grid);
  start.pixels = laid_out(grid, pixel);
  start.data = laid_out(grid, datum);
  std::ranges::fill(start.noise, noise);
  return start;
}

/// The window whose top left pixel is (left, top).
template <class Pixel>
ExactWindow window_at(int left, int top, const Pixel& pixel) {
  ExactWindow window;
  for (int p = 0; p < 16; ++p) window[p] = pixel(left + p % 4, top + p / 4);
  return window;
}

/// Without links, the labels are independent given the pixels.
inline Prior::Mixture unlinked(Prior::Mixture mixture) {
  std::ranges::fill(mixture.links, 0);
  return mixture;
}

inline void run_sweeps(PhotoField& field, std::uint32_t sweeps) {
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
    field.draw_labels({1, sweep});
    field.draw_pixels({1, sweep});
  }
}

}  // namespace heatbath::test
