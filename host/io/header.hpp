#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heatbath::io {

/// What a file says about its picture that OpenCV does not report, or reports too late.
struct Header {
  int orientation = 1;           ///< As in EXIF, from 1 to 8.
  bool grey = false;             ///< The file is grey, though OpenCV may expand it to colour.
  bool opaque = false;           ///< A fourth channel is padding, not alpha.
  std::optional<int> white;      ///< Set where OpenCV leaves white short of the depth's maximum.
  std::optional<int> clear_key;  ///< The grey level that stands for "transparent".
};

// Each throws InputError for a file that is damaged, animated or larger than kMaxPixels.
Header png_header(std::string_view bytes);
Header jpeg_header(std::string_view bytes);
Header webp_header(std::string_view bytes);
Header bmp_header(std::string_view bytes);
Header pnm_header(std::string_view bytes);

/// The orientation in an EXIF block; 1 if it gives none or is malformed, as viewers take it.
int exif_orientation(std::string_view exif);

/// Throws InputError for an empty picture, or one larger than kMaxPixels.
void check_size(std::int64_t width, std::int64_t height);

[[noreturn]] void throw_damaged();

}  // namespace heatbath::io
