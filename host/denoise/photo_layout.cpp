#include "host/denoise/photo_layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "host/model/photo_field.hpp"

namespace heatbath {

PhotoLayout::PhotoLayout(const Picture& picture, int channels, int chains)
    : picture_(picture),
      channels_(channels),
      transposed_(picture.width < std::min(picture.height, PhotoField::kOneTileWidth)),
      grid_{(transposed_ ? picture.height : picture.width) + 2 * kMargin,
            (transposed_ ? picture.width : picture.height) + 2 * kMargin, channels * chains} {}

template <class Value>
std::vector<float> PhotoLayout::filled(const Value& value) const {
  std::vector<float> values(grid_.size());
  for (int plane = 0; plane < grid_.planes; ++plane) {
    const int channel = plane % channels_;
    for (int y = -kMargin; y < picture_.height + kMargin; ++y) {
      for (int x = -kMargin; x < picture_.width + kMargin; ++x) {
        values[index(plane, x, y)] = value(channel, x, y);
      }
    }
  }
  return values;
}

std::vector<float> PhotoLayout::data(const Scale& scale) const {
  return filled([&](int channel, int x, int y) {
    const bool inside = x >= 0 && x < picture_.width && y >= 0 && y < picture_.height;
    return inside ? scale.to_field(picture_.at(x, y, channel))
                  : std::numeric_limits<float>::quiet_NaN();
  });
}

std::vector<float> PhotoLayout::start(const Scale& scale) const {
  // A mean round the nearest pixel of the picture: of 3 x 3 inside it, and of a longer stretch of
  // the edge the further out, since the frame keeps whatever noise it starts with.
  return filled([&](int channel, int x, int y) {
    const int near_x = std::clamp(x, 0, picture_.width - 1);
    const int near_y = std::clamp(y, 0, picture_.height - 1);
    const int reach_x = 1 + std::abs(y - near_y);
    const int reach_y = 1 + std::abs(x - near_x);
    const int left = std::max(near_x - reach_x, 0);
    const int top = std::max(near_y - reach_y, 0);
    const int right = std::min(near_x + reach_x + 1, picture_.width);
    const int bottom = std::min(near_y + reach_y + 1, picture_.height);
    double sum = 0;
    for (int v = top; v < bottom; ++v) {
      for (int u = left; u < right; ++u) sum += picture_.at(u, v, channel);
    }
    return scale.to_field(sum / ((right - left) * (bottom - top)));
  });
}

}  // namespace heatbath
