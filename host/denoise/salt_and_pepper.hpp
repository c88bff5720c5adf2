#pragma once

#include <cstdint>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// If values at the ends of the range are strewn over the picture, marks as suspects all that are
/// not part of a line or an area. Returns how many.
std::int64_t mark_salt_and_pepper(PhotoView& view, const PhotoRange& range, bool is_drawing);

}  // namespace heatbath
