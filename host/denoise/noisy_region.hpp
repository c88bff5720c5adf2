#pragma once

#include <cstdint>
#include <vector>

#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// If white noise covers only a part of a picture, as in a collage or a mosaic of exposures, this
/// is 1 for each pixel in that part and 0 for the rest. Otherwise it is empty.
std::vector<std::uint8_t> find_noisy_region(const PhotoView& view);

}  // namespace heatbath
