#pragma once

#include <array>
#include <utility>
#include <vector>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The level of white noise, out of 255, that a channel's median second difference would show
/// along each axis. Detail only adds to it. It is infinite along an axis with nothing to measure.
class Roughness {
 public:
  Roughness(const PhotoView& view, const PhotoRange& range, int channel);

  /// The lesser and the greater.
  [[nodiscard]] std::pair<double, double> levels() const;

  /// The same as multiples of each band's sigma, leaving out the bands whose sigma is 0.
  [[nodiscard]] std::pair<double, double> relative_to(const PerBand& sigmas) const;

 private:
  struct Difference {
    float size;
    int band;
    bool is_clipped;
  };
  std::array<std::vector<Difference>, 2> axes_;
};

}  // namespace heatbath
