#pragma once

#include <string_view>

#include "raster.hpp"

namespace heatbath::io {

/// What comes before the EXIF block in a JPEG, and wrongly in some other files.
inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// Keeps the block and takes its orientation: 1 if it gives none or is malformed, as viewers do.
void adopt_exif(std::string_view block, Raster& raster);

/// For pixels that have been turned: resets the orientation in EXIF and XMP, and unlinks the
/// thumbnail, which would lie the old way.
void mark_upright(Metadata& metadata);

}  // namespace heatbath::io
