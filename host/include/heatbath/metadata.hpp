#pragma once

// What a picture file holds besides its values, so that a result can be written as its input was.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace heatbath {

/// Pixels to a unit of length. With no unit, only their ratio counts.
struct Resolution {
  enum class Unit { none, inch, centimetre };

  double across = 1;
  double down = 1;
  Unit unit = Unit::none;
};

/// How a picture is to be shown, and where it came from. Each part is empty if the file has none.
struct Metadata {
  std::string colour_profile;  ///< An ICC profile.
  std::string exif;            ///< From its byte order mark on.
  std::string xmp;
  std::optional<Resolution> resolution;

  // Each of these goes only into a file of the format that it came from.
  std::vector<std::pair<std::string, std::string>> png_chunks;  ///< Gamma, primaries and texts.
  std::vector<std::pair<int, std::string>> jpeg_segments;       ///< IPTC and comments.
  std::map<std::uint32_t, std::string> tiff_texts;              ///< ImageJ's and OME's among them.
};

/// How a file stored its values. A writer follows it as far as the format and the values allow.
struct Storage {
  using Colour = std::array<std::uint8_t, 4>;  ///< Red, green, blue and alpha.

  int packed_bits = 0;  ///< 1, 2 or 4 if a grey level or an index took less than a byte.
  std::vector<Colour> palette;
  std::vector<std::uint8_t> indices;  ///< Of each pixel, since a palette may repeat a colour.

  std::string number_type;                ///< Of a TIFF or an array, as in NumPy: "i2", "f8".
  std::vector<std::int64_t> array_shape;  ///< Of a .npy file, with all of its pages.

  bool separate_planes = false;  ///< TIFF: one channel follows another.
  bool zero_is_white = false;    ///< TIFF: grey is stored inverted.
  bool alpha_is_data = false;    ///< The extra channel is not meant as transparency.
};

}  // namespace heatbath
