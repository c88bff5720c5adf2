#pragma once

// A decoder throws InputError for a file that is damaged, animated or larger than kMaxPixels. An
// encoder takes only what fit() has made for its format.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "raster.hpp"

namespace heatbath::io {

// These go through libpng, libjpeg and libtiff themselves. OpenCV drops metadata, expands palettes,
// multiplies a TIFF's colours by alpha, and takes a cut-off file for a whole one.
Raster decode_png(std::string_view bytes);
Raster decode_jpeg(std::string_view bytes);
std::vector<Image> decode_tiff(std::string_view bytes);
std::string encode_png(const Raster& raster);
std::string encode_jpeg(const Raster& raster);

/// Asks for one page at a time.
std::string encode_tiff(std::span<const Image> pages,
                        const std::function<Raster(const Image&)>& raster_of);

// These go through OpenCV.
Raster decode_webp(std::string_view bytes);
Raster decode_bmp(std::string_view bytes);
Raster decode_pnm(std::string_view bytes);
cv::Mat decode_with_opencv(std::string_view bytes);
std::string encode_webp(const Raster& raster);
std::string encode_with_opencv(const Raster& raster, std::string_view extension);

// An array needs no raster between it and the picture. Its pages must have one shape, and
// `dithered` may give one to write in a page's place.
std::vector<Image> decode_npy_pages(std::string_view bytes);
std::string encode_npy_pages(std::span<const Image> pages,
                             const std::function<std::optional<Image>(const Image&)>& dithered);

}  // namespace heatbath::io
