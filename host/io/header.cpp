#include "header.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <limits>
#include <sstream>
#include <string>

#include "heatbath/error.hpp"
#include "heatbath/picture.hpp"

namespace heatbath::io {
namespace {

enum class Endian { little, big };

std::string_view slice(std::string_view bytes, std::size_t at, std::size_t size) {
  if (at + size > bytes.size()) throw_damaged();
  return bytes.substr(at, size);
}

std::uint32_t number(std::string_view bytes, std::size_t at, std::size_t size, Endian endian) {
  const std::string_view digits = slice(bytes, at, size);
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    value =
        value << 8 | static_cast<std::uint8_t>(digits[endian == Endian::big ? i : size - 1 - i]);
  }
  return value;
}

[[noreturn]] void throw_animated() {
  throw InputError("it is an animation; save the frame that you want as a file of its own");
}

bool palette_is_grey(std::string_view colours) {
  for (std::size_t i = 0; i + 2 < colours.size(); i += 3) {
    if (colours[i] != colours[i + 1] || colours[i] != colours[i + 2]) return false;
  }
  return true;
}

std::int64_t next_pnm_number(std::istream& text) {
  while ((text >> std::ws).peek() == '#') {
    text.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  std::int64_t value = 0;
  if (!(text >> value)) throw_damaged();
  return value;
}

}  // namespace

void throw_damaged() { throw InputError("the file is cut off or damaged"); }

void check_size(std::int64_t width, std::int64_t height) {
  if (width <= 0 || height <= 0) throw_damaged();
  if (width > kMaxPixels / height) {
    throw InputError(
        fmt::format("{} x {} pixels is more than the limit of {}", width, height, kMaxPixels));
  }
}

int exif_orientation(std::string_view exif) try {
  constexpr std::uint32_t kOrientationTag = 0x112;
  constexpr std::size_t kEntrySize = 12;
  constexpr std::string_view kPrefix{"Exif\0\0", 6};
  if (exif.starts_with(kPrefix)) exif.remove_prefix(kPrefix.size());

  const Endian endian = exif.starts_with("MM") ? Endian::big : Endian::little;
  const std::size_t directory = number(exif, 4, 4, endian);
  for (std::size_t i = 0; i < number(exif, directory, 2, endian); ++i) {
    const std::size_t entry = directory + 2 + i * kEntrySize;
    if (number(exif, entry, 2, endian) == kOrientationTag) {
      return static_cast<int>(number(exif, entry + 8, 2, endian));
    }
  }
  return 1;
} catch (const InputError&) {
  return 1;
}

Header png_header(std::string_view bytes) {
  constexpr std::uint32_t kGrey = 0;
  constexpr std::uint32_t kPalette = 3;
  constexpr std::uint32_t kGreyAlpha = 4;
  const auto field = [&](std::size_t at, std::size_t size) {
    return number(bytes, at, size, Endian::big);
  };
  check_size(field(16, 4), field(20, 4));
  const std::uint32_t bits = field(24, 1);
  const std::uint32_t kind = field(25, 1);
  if (bits == 0) throw_damaged();

  Header header;
  header.grey = kind == kGrey || kind == kGreyAlpha;
  // A chunk is its length, type, data and checksum.
  for (std::size_t at = 8; slice(bytes, at + 4, 4) != "IEND"; at += field(at, 4) + 12ULL) {
    const std::string_view type = slice(bytes, at + 4, 4);
    const std::string_view data = slice(bytes, at + 8, field(at, 4));
    if (type == "acTL" && field(at + 8, 4) > 1) throw_animated();
    if (type == "eXIf") header.orientation = exif_orientation(data);
    if (type == "PLTE" && kind == kPalette) header.grey = palette_is_grey(data);
    if (type == "tRNS" && kind == kGrey) {
      const std::uint32_t widening = bits < 8 ? 255 / ((1U << bits) - 1) : 1;
      header.clear_key = static_cast<int>(field(at + 8, 2) * widening);
    }
  }
  return header;
}

// The format itself keeps a still picture under kMaxPixels.
Header webp_header(std::string_view bytes) {
  const auto length = [&](std::size_t at) -> std::size_t {
    return number(bytes, at + 4, 4, Endian::little);
  };
  if (slice(bytes, 8, 4) != "WEBP") throw InputError("it is a sound or video file, not a picture");

  Header header;
  // A chunk is its type, length and data, padded to an even size.
  for (std::size_t at = 12; at < 8 + length(0); at += 8 + length(at) + length(at) % 2) {
    const std::string_view type = slice(bytes, at, 4);
    const std::string_view data = slice(bytes, at + 8, length(at));
    if (type == "ANIM") throw_animated();
    if (type == "EXIF") header.orientation = exif_orientation(data);
  }
  return header;
}

Header bmp_header(std::string_view bytes) {
  constexpr std::int64_t kOs2HeaderSize = 12;
  constexpr std::int64_t kShortHeaderSize = 40;
  constexpr std::int64_t kHeaderSizeWithAlpha = 56;
  constexpr std::int64_t kMaskedPixels = 3;
  const auto field = [&](std::size_t at, std::size_t size) -> std::int64_t {
    return static_cast<std::int32_t>(number(bytes, at, size, Endian::little));
  };
  const std::int64_t header_size = field(14, 4);
  if (header_size == kOs2HeaderSize) {
    check_size(field(18, 2), field(20, 2));
  } else {
    check_size(field(18, 4), std::abs(field(22, 4)));  // Negative when the top row comes first.
  }

  // OpenCV ignores the masks after a short header, and would swap the colours.
  const bool masks_follow = header_size == kShortHeaderSize && field(30, 4) == kMaskedPixels;
  if (masks_follow && field(28, 2) == 32 && field(54, 4) != 0xff0000) {
    throw InputError("this BMP has an unusual order of colours; save it as a PNG");
  }

  Header header;
  header.opaque = header_size < kHeaderSizeWithAlpha || field(66, 4) == 0;  // No alpha mask.
  return header;
}

Header pnm_header(std::string_view bytes) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  const char kind = bytes[1];
  std::istringstream text{std::string(bytes.substr(2, kLongestHeader))};
  const std::int64_t width = next_pnm_number(text);
  check_size(width, next_pnm_number(text));

  Header header;
  const bool bitmap = kind == '1' || kind == '4';
  if (bitmap) return header;
  const std::int64_t white = next_pnm_number(text);
  if (white < 1 || white > 65535) throw_damaged();
  const bool opencv_scales_it = (kind == '2' || kind == '3') && white <= 255;
  if (!opencv_scales_it) header.white = static_cast<int>(white);
  return header;
}

}  // namespace heatbath::io
