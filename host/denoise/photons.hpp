#pragma once

#include <optional>

#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// What the lone, bright values in a photograph's dark parts say. At low light they are single
/// photons: neither the dots of a drawing nor hot pixels, but the picture's own flux.
struct Photons {
  /// The least value, if noise is strewn on it. The dark between is as noisy, however flat it
  /// looks.
  std::optional<float> noisy_level;

  /// What one photon adds, in the picture's units; 0 if none are seen singly.
  float size = 0;
};

Photons find_photons(const PhotoView& view);

}  // namespace heatbath
