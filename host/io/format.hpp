#pragma once

#include <cstddef>
#include <string_view>

#include "raster.hpp"

namespace heatbath::io {

enum class Codec { png, jpeg, tiff, webp, opencv, npy };

/// What a format can hold.
struct Format {
  std::string_view extension;
  Codec codec = Codec::opencv;
  int bits = 8;      ///< The most in a value; 32 means floats.
  int channels = 0;  ///< 1 or 3 if it takes only grey or only colour.
  bool alpha = false;
  int longest_side = 1 << 20;  ///< By default, the longest that OpenCV reads back.

  [[nodiscard]] bool holds_pages() const { return codec == Codec::tiff || codec == Codec::npy; }
  [[nodiscard]] bool holds_palettes() const { return codec == Codec::png || codec == Codec::tiff; }
};

/// The picture as the format can hold it, with a note for whatever had to change.
Raster fit(const Image& image, const Format& format);

/// The part of fit() that is about metadata, for a picture that is written in grey or in colour.
Metadata fit_metadata(Metadata metadata, const Format& format, bool grey, Notes& notes);

/// The part of fit() that goes back to the palette or the packed grey levels of `before`, if the
/// format has such things and the samples still fit them.
void repack(Raster& raster, const Storage& before, const Format& format);

/// Whether an ICC profile is for this space: "GRAY" or "RGB ".
inline bool is_profile_for(std::string_view profile, std::string_view space) {
  return profile.size() >= 20 && profile.substr(16, 4) == space;
}

}  // namespace heatbath::io
