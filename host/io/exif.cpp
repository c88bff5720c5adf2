#include "exif.hpp"

#include <algorithm>
#include <optional>

#include "bytes.hpp"
#include "heatbath/error.hpp"

namespace heatbath::io {
namespace {

Endian endian_of(std::string_view exif) {
  return exif.starts_with("MM") ? Endian::big : Endian::little;
}

/// Places in the first directory.
struct Directory {
  std::optional<std::size_t> orientation;
  std::size_t link_to_thumbnail = 0;
};

Directory first_directory(std::string_view exif) try {
  constexpr std::uint32_t kOrientationTag = 0x112;
  constexpr std::size_t kEntrySize = 12;  // A tag, a type, a count, and at byte 8 the value.
  const Endian endian = endian_of(exif);
  const std::size_t start = number(exif, 4, 4, endian);
  const std::size_t end = start + 2 + number(exif, start, 2, endian) * kEntrySize;
  Directory directory{.link_to_thumbnail = end};
  for (std::size_t at = start + 2; at < end && at + kEntrySize <= exif.size(); at += kEntrySize) {
    if (number(exif, at, 2, endian) == kOrientationTag) directory.orientation = at + 8;
  }
  return directory;
} catch (const InputError&) {
  return {};
}

}  // namespace

void adopt_exif(std::string_view block, Raster& raster) {
  take_prefix(block, kExifPrefix);
  raster.metadata.exif = block;
  if (const auto at = first_directory(block).orientation) {
    raster.orientation = static_cast<int>(number(block, *at, 2, endian_of(block)));
  }
}

void mark_upright(Metadata& metadata) {
  std::string& exif = metadata.exif;
  if (const auto [orientation, link] = first_directory(exif); orientation) {
    std::copy_n(endian_of(exif) == Endian::big ? "\0\1" : "\1\0", 2, &exif[*orientation]);
    if (link + 4 <= exif.size()) std::fill_n(&exif[link], 4, 0);
  }
  for (const std::string_view name :
       {"tiff:Orientation=\"", "tiff:Orientation='", "<tiff:Orientation>"}) {
    std::string& xmp = metadata.xmp;
    const std::size_t at = xmp.find(name);
    if (at != std::string::npos && at + name.size() < xmp.size()) xmp[at + name.size()] = '1';
  }
}

}  // namespace heatbath::io
