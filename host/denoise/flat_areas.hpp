#pragma once

#include <optional>

#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Holds every 4 x 4 window of one colour: borders, blown highlights, a drawing's background.
/// Returns whether the picture's detail is mostly set among them, as in a screenshot or a plot.
/// Noise would have left no flat area, so such a drawing is clean. Areas at `except_level` are
/// passed over.
bool hold_flat_areas(PhotoView& view, std::optional<float> except_level);

}  // namespace heatbath
