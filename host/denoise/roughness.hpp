#pragma once

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The level of white noise, out of 255, that a channel's median second difference would show
/// along each axis. Detail only adds to it. It is infinite along an axis with nothing to measure.
struct Roughness {
  Roughness(const PhotoView& view, const PhotoRange& range, int channel);

  double across;
  double down;
};

}  // namespace heatbath
