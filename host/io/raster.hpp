#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "heatbath/image.hpp"

namespace heatbath::io {

using Notes = std::vector<std::string>;

/// Deflate's longest match is 258 bytes, in two bits.
inline constexpr double kBestDeflateRatio = 1032;

inline constexpr const char* kInksConverted = "CMYK was converted to RGB, without a colour profile";

/// A picture as a codec gives or takes it.
struct Raster {
  /// Grey or red, green and blue, with any alpha last. Or, a byte each, the indices or the packed
  /// grey levels that `storage` tells of.
  cv::Mat samples;
  int orientation = 1;  ///< As in EXIF, from 1 to 8.
  Metadata metadata;
  Storage storage;
  Notes notes;
};

/// Upright, with indices and packed levels widened to 8 bits. Types other than 8 and 16 bits
/// unsigned become floats.
Image to_image(Raster raster);

/// The bits that a file gives to one sample.
inline int bits_of(const Raster& raster) {
  const int packed = raster.storage.packed_bits;
  return packed != 0 ? packed : 8 * static_cast<int>(raster.samples.elemSize1());
}

/// The 8-bit distance between two grey levels of so many bits.
inline int level_step(int bits) { return 255 / ((1 << bits) - 1); }

/// Swaps black and white, and leaves any alpha.
void invert_grey(Raster& raster);

/// To call before a picture's memory is allocated. Throws InputError for a size that no picture may
/// have, or that so many bytes cannot hold at their format's best. Returns the fewest that can.
std::size_t check_header(std::int64_t width, std::int64_t height, double least_bits_a_pixel,
                         std::size_t bytes);

[[noreturn]] void throw_damaged();
[[noreturn]] void throw_animated();

}  // namespace heatbath::io
