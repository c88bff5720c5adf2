#include "tiff_tags.hpp"

#include <array>

#include "bytes.hpp"

namespace heatbath::io {
namespace {

constexpr std::array<std::uint32_t, 9> kTextTags{TIFFTAG_IMAGEDESCRIPTION,
                                                 TIFFTAG_DOCUMENTNAME,
                                                 TIFFTAG_PAGENAME,
                                                 TIFFTAG_MAKE,
                                                 TIFFTAG_MODEL,
                                                 TIFFTAG_SOFTWARE,
                                                 TIFFTAG_DATETIME,
                                                 TIFFTAG_ARTIST,
                                                 TIFFTAG_COPYRIGHT};

std::string_view block(TIFF* tiff, std::uint32_t name) {
  std::uint32_t size = 0;
  const void* data = nullptr;
  TIFFGetField(tiff, name, &size, &data);
  return chars(data, size);
}

void set_block(TIFF* tiff, std::uint32_t name, const std::string& data) {
  if (!data.empty()) set_tag(tiff, name, static_cast<std::uint32_t>(data.size()), data.data());
}

/// The camera's settings, a place on a map, ImageJ's overlays, Photoshop's layers and the like.
bool has_other_metadata(TIFF* tiff) {
  constexpr std::uint32_t kFirstPrivateTag = 32768;
  for (int i = 0; i < TIFFGetTagListCount(tiff); ++i) {
    const std::uint32_t name = TIFFGetTagListEntry(tiff, i);
    if (name >= kFirstPrivateTag && name != TIFFTAG_COPYRIGHT && name != TIFFTAG_ICCPROFILE) {
      return true;
    }
  }
  return false;
}

}  // namespace

void read_tiff_metadata(TIFF* tiff, Raster& raster) {
  Metadata& metadata = raster.metadata;
  raster.orientation = tag(tiff, TIFFTAG_ORIENTATION);
  metadata.colour_profile = block(tiff, TIFFTAG_ICCPROFILE);
  metadata.xmp = block(tiff, TIFFTAG_XMLPACKET);
  for (const std::uint32_t name : kTextTags) {
    if (const auto* text = tag<const char*>(tiff, name)) metadata.tiff_texts[name] = text;
  }
  const auto across = tag<float>(tiff, TIFFTAG_XRESOLUTION);
  const auto down = tag<float>(tiff, TIFFTAG_YRESOLUTION);
  if (across > 0 && down > 0) {
    const int unit = tag(tiff, TIFFTAG_RESOLUTIONUNIT) - RESUNIT_NONE;
    metadata.resolution = {across, down, static_cast<Resolution::Unit>(unit)};
  }
  if (has_other_metadata(tiff)) {
    raster.notes.emplace_back(
        "the TIFF's private tags (such as EXIF, GeoTIFF or ImageJ's overlays) were left out");
  }
}

void write_tiff_metadata(TIFF* tiff, const Metadata& metadata) {
  set_block(tiff, TIFFTAG_ICCPROFILE, metadata.colour_profile);
  set_block(tiff, TIFFTAG_XMLPACKET, metadata.xmp);
  for (const std::uint32_t name : kTextTags) {
    const auto text = metadata.tiff_texts.find(name);
    if (text != metadata.tiff_texts.end()) set_tag(tiff, name, text->second.c_str());
  }
  if (const auto& resolution = metadata.resolution) {
    set_tag(tiff, TIFFTAG_XRESOLUTION, resolution->across);
    set_tag(tiff, TIFFTAG_YRESOLUTION, resolution->down);
    set_tag(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE + static_cast<int>(resolution->unit));
  }
}

}  // namespace heatbath::io
