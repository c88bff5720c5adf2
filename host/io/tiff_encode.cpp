#include <algorithm>

#include "codecs.hpp"
#include "matrix.hpp"
#include "tiff_file.hpp"
#include "tiff_tags.hpp"

namespace heatbath::io {
namespace {

/// The type that the values came in, if TIFF has it.
const TiffNumberType& number_type_of(const Raster& raster) {
  const auto* own =
      std::ranges::find(kTiffNumberTypes, raster.samples.depth(), &TiffNumberType::depth);
  const auto* before =
      std::ranges::find(kTiffNumberTypes, raster.storage.number_type, &TiffNumberType::name);
  return own->name == "f4" && before != kTiffNumberTypes.end() ? *before : *own;
}

void set_palette(TIFF* tiff, const std::vector<Storage::Colour>& palette) {
  std::array<std::array<std::uint16_t, 256>, 3> maps{};
  for (std::size_t i = 0; i < palette.size(); ++i) {
    for (int c = 0; c < 3; ++c) maps[c][i] = 257 * palette[i][c];
  }
  set_tag(tiff, TIFFTAG_COLORMAP, maps[0].data(), maps[1].data(), maps[2].data());
}

int photometric_of(const Raster& raster) {
  if (!raster.storage.palette.empty()) return PHOTOMETRIC_PALETTE;
  if (raster.samples.channels() >= 3) return PHOTOMETRIC_RGB;
  return raster.storage.zero_is_white ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
}

void set_layout(TIFF* tiff, const Raster& raster, const TiffNumberType& type) {
  const Storage& storage = raster.storage;
  set_tag(tiff, TIFFTAG_IMAGEWIDTH, raster.samples.cols);
  set_tag(tiff, TIFFTAG_IMAGELENGTH, raster.samples.rows);
  set_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, raster.samples.channels());
  set_tag(tiff, TIFFTAG_BITSPERSAMPLE, storage.packed_bits != 0 ? storage.packed_bits : type.bits);
  set_tag(tiff, TIFFTAG_SAMPLEFORMAT, type.format);
  set_tag(tiff, TIFFTAG_PHOTOMETRIC, photometric_of(raster));
  set_tag(tiff, TIFFTAG_PLANARCONFIG,
          storage.separate_planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  // Also because ImageJ takes the pages of an uncompressed stack to lie end to end.
  set_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set_tag(tiff, TIFFTAG_ZIPQUALITY, 1);
  set_tag(tiff, TIFFTAG_ROWSPERSTRIP, bands_of(raster.samples.size())[0].size());
  if (!storage.palette.empty()) set_palette(tiff, storage.palette);
  const std::uint16_t extra =
      storage.alpha_is_data ? EXTRASAMPLE_UNSPECIFIED : EXTRASAMPLE_UNASSALPHA;
  if (has_alpha(raster.samples)) set_tag(tiff, TIFFTAG_EXTRASAMPLES, 1, &extra);
}

cv::Mat packed(const cv::Mat_<std::uint8_t>& levels, int bits) {
  cv::Mat_<std::uint8_t> bytes(levels.rows, (levels.cols * bits + 7) / 8, std::uint8_t{0});
  for (int y = 0; y < levels.rows; ++y) {
    for (int x = 0; x < levels.cols; ++x) {
      bytes(y, x * bits / 8) |= levels(y, x) << (8 - bits - x * bits % 8);
    }
  }
  return bytes;
}

void write_page(TIFF* tiff, Raster raster) {
  const TiffNumberType& type = number_type_of(raster);
  const Storage& storage = raster.storage;
  set_layout(tiff, raster, type);
  write_tiff_metadata(tiff, raster.metadata);
  if (photometric_of(raster) == PHOTOMETRIC_MINISWHITE) invert_grey(raster);

  std::uint32_t index = 0;
  for (int plane = 0; plane < (storage.separate_planes ? raster.samples.channels() : 1); ++plane) {
    for (const cv::Range& rows : bands_of(raster.samples.size())) {
      cv::Mat strip = raster.samples.rowRange(rows);
      if (storage.separate_planes) strip = split(strip)[plane];
      if (type.name == "u4") strip = cv::max(strip, cv::Scalar::all(0));
      strip.convertTo(strip, type.depth);
      if (storage.packed_bits != 0) strip = packed(strip, storage.packed_bits);
      const auto size = static_cast<tmsize_t>(strip.total() * strip.elemSize());
      require_written(TIFFWriteEncodedStrip(tiff, index++, strip.data, size) == size);
    }
  }
  require_written(TIFFWriteDirectory(tiff) == 1);
}

}  // namespace

std::string encode_tiff(std::span<const Image> pages,
                        const std::function<Raster(const Image&)>& raster_of) {
  std::size_t size = 0;
  for (const Image& page : pages) {
    const std::size_t each = page.picture.depth == Depth::uint8    ? 1
                             : page.picture.depth == Depth::uint16 ? 2
                             : page.storage.number_type == "f8"    ? 8
                                                                   : 4;
    size += each * (page.picture.values.size() + page.alpha.size());
  }
  TiffFile file(size + size / 64);
  for (const Image& page : pages) write_page(file.get(), raster_of(page));
  return file.finish();
}

}  // namespace heatbath::io
