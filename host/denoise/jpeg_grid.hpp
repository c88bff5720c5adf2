#pragma once

#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Whether neighbours differ most across the lines of a grid of 8 x 8 blocks, at any offset, as
/// they do after strong JPEG compression.
bool has_jpeg_grid(const PhotoView& view);

}  // namespace heatbath
