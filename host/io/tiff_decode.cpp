#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

#include "codecs.hpp"
#include "matrix.hpp"
#include "tiff_file.hpp"
#include "tiff_tags.hpp"

namespace heatbath::io {
namespace {

/// How many times smaller the page's compression could make it.
double best_ratio(TIFF* tiff) {
  switch (tag(tiff, TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_DEFLATE:
      return kBestDeflateRatio;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return 1 << 16;  // Twice what Zstandard makes of a blank page.
  }
}

cv::Size size_in_tags(TIFF* tiff, std::uint32_t width_tag, std::uint32_t height_tag) {
  return {static_cast<int>(tag<std::uint32_t>(tiff, width_tag)),
          static_cast<int>(tag<std::uint32_t>(tiff, height_tag))};
}

/// Returns the fewest bytes that can hold the page.
std::size_t check_page(TIFF* tiff, std::size_t bytes) {
  const bool has_less_chroma = tag(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
  const int samples = has_less_chroma ? 1 : tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const double bits = 1.0 * samples * tag(tiff, TIFFTAG_BITSPERSAMPLE) / best_ratio(tiff);
  const auto check = [&](std::uint32_t width_tag, std::uint32_t height_tag) {
    return check_header(tag<std::uint32_t>(tiff, width_tag), tag<std::uint32_t>(tiff, height_tag),
                        bits, bytes);
  };
  const std::size_t page = check(TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH);
  return TIFFIsTiled(tiff) == 0 ? page
                                : std::max(page, check(TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH));
}

/// Spreads samples of under 8 bits, which fill the start of the row, over a byte each.
void unpack(std::uint8_t* row, int count, int bits) {
  for (int x = count - 1; bits < 8 && x >= 0; --x) {
    row[x] = (row[x * bits / 8] >> (8 - bits - x * bits % 8)) & ((1 << bits) - 1);
  }
}

cv::Mat read_plane(TIFF* tiff, cv::Size size, int type, int plane) {
  const int bits = tag(tiff, TIFFTAG_BITSPERSAMPLE);
  cv::Mat matrix(size, type);
  if (TIFFIsTiled(tiff) == 0) {
    for (int y = 0; y < size.height; ++y) {
      if (TIFFReadScanline(tiff, matrix.ptr(y), y, plane) < 0) throw_damaged();
      unpack(matrix.ptr(y), size.width, bits);
    }
    return matrix;
  }
  cv::Mat tile(size_in_tags(tiff, TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH), type);
  if (TIFFTileSize64(tiff) > tile.total() * tile.elemSize()) throw_damaged();
  for (int y = 0; y < size.height; y += tile.rows) {
    for (int x = 0; x < size.width; x += tile.cols) {
      if (TIFFReadTile(tiff, tile.data, x, y, 0, plane) < 0) throw_damaged();
      unpack(tile.data, tile.size().area(), bits);  // A tile's width is a multiple of 16.
      const cv::Rect inside = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
      tile(inside - inside.tl()).copyTo(matrix(inside));
    }
  }
  return matrix;
}

void read_samples(TIFF* tiff, cv::Size size, int depth, Raster& raster) {
  const int samples = tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  raster.storage.separate_planes = tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  Planes planes(raster.storage.separate_planes ? samples : 1);
  const int type = raster.storage.separate_planes ? depth : CV_MAKETYPE(depth, samples);
  for (int i = 0; i < std::ssize(planes); ++i) planes[i] = read_plane(tiff, size, type, i);
  raster.samples = merge(planes);
}

void read_palette(TIFF* tiff, int bits, Storage& storage) {
  std::array<const std::uint16_t*, 3> maps{};
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 0) throw_damaged();
  // Some programs write 8-bit colours where 16 are due.
  const bool narrow = std::ranges::all_of(
      maps, [=](const auto* map) { return *std::max_element(map, map + (1 << bits)) < 256; });
  for (int i = 0; i < 1 << bits; ++i) {
    Storage::Colour& colour = storage.palette.emplace_back(Storage::Colour{0, 0, 0, 255});
    for (int c = 0; c < 3; ++c) colour[c] = maps[c][i] >> (narrow ? 0 : 8);
  }
}

void interpret_extra_channel(TIFF* tiff, Raster& raster) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  if (count != 1) return;
  raster.storage.alpha_is_data = kinds[0] == EXTRASAMPLE_UNSPECIFIED;
  if (kinds[0] != EXTRASAMPLE_ASSOCALPHA) return;
  for (const cv::Range& rows : bands_of(raster.samples.size())) {
    Planes planes = split(raster.samples.rowRange(rows));
    const cv::Mat alpha = planes.back();
    for (cv::Mat& colour : std::span(planes).first(planes.size() - 1)) {
      cv::divide(colour, alpha, colour, full_scale(alpha));
      colour.setTo(0, alpha == 0);
    }
    merge(planes).copyTo(raster.samples.rowRange(rows));
  }
}

/// Grey, RGB and indices, as they are stored. False for any other kind.
bool read_plain(TIFF* tiff, cv::Size size, Raster& raster) {
  const int photometric = tag(tiff, TIFFTAG_PHOTOMETRIC);
  const int bits = tag(tiff, TIFFTAG_BITSPERSAMPLE);
  const bool packed = bits == 1 || bits == 2 || bits == 4;
  const bool indexed = photometric == PHOTOMETRIC_PALETTE;
  const int extras = tag(tiff, TIFFTAG_SAMPLESPERPIXEL) - (photometric == PHOTOMETRIC_RGB ? 3 : 1);
  const auto* type = std::ranges::find_if(kTiffNumberTypes, [&](const TiffNumberType& known) {
    return known.format == tag(tiff, TIFFTAG_SAMPLEFORMAT) && known.bits == (packed ? 8 : bits);
  });
  if (photometric > PHOTOMETRIC_PALETTE || type == kTiffNumberTypes.end() || extras < 0 ||
      extras > 1) {
    return false;
  }
  if ((packed || indexed) && (type->name != "u1" || tag(tiff, TIFFTAG_SAMPLESPERPIXEL) > 1)) {
    return false;
  }

  read_samples(tiff, size, type->depth, raster);
  if (type->name == "u4" && !cv::checkRange(raster.samples, /*quiet=*/true, nullptr, 0)) {
    throw InputError("it holds whole numbers of 2^31 or more; save it as floats");
  }
  raster.storage.number_type = type->name;
  raster.storage.packed_bits = packed ? bits : 0;
  raster.storage.zero_is_white = photometric == PHOTOMETRIC_MINISWHITE;
  if (raster.storage.zero_is_white) invert_grey(raster);
  if (indexed) read_palette(tiff, bits, raster.storage);
  if (extras == 1) interpret_extra_channel(tiff, raster);
  return true;
}

/// YCbCr, Lab and CMYK, which libtiff renders as 8-bit RGBA.
void render(TIFF* tiff, cv::Size size, Raster& raster) {
  const int samples = tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int bits = tag(tiff, TIFFTAG_BITSPERSAMPLE);
  const int photometric = tag(tiff, TIFFTAG_PHOTOMETRIC);
  const bool inks = photometric == PHOTOMETRIC_SEPARATED;
  // Rendering would drop any further channel, and any bits beyond 8.
  std::array<char, 1024> reason{};
  if (photometric <= PHOTOMETRIC_PALETTE || samples != (inks ? 4 : 3) || bits > 8 ||
      TIFFRGBAImageOK(tiff, reason.data()) == 0) {
    throw InputError(fmt::format(
        "this kind of TIFF ({} x {} bits a pixel) is not supported; save it as grey or RGB, in 8 "
        "bits, 16 bits or 32-bit floats",
        samples, bits));
  }
  cv::Mat rgba(size, CV_8UC4);
  // Asking for the file's own orientation leaves the rows as stored.
  if (TIFFReadRGBAImageOriented(tiff, size.width, size.height, rgba.ptr<std::uint32_t>(),
                                tag(tiff, TIFFTAG_ORIENTATION), /*stop=*/1) == 0) {
    throw_damaged();
  }
  cv::cvtColor(rgba, raster.samples, cv::COLOR_RGBA2RGB);
  if (inks) raster.notes.emplace_back(kInksConverted);
}

Image read_page(TIFF* tiff) {
  const cv::Size size = size_in_tags(tiff, TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH);
  if (tag<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH) > 1) {
    throw InputError("it holds a volume in one page; save it with a page for each slice");
  }
  Raster raster;
  read_tiff_metadata(tiff, raster);
  if (!read_plain(tiff, size, raster)) render(tiff, size, raster);
  return to_image(std::move(raster));
}

bool is_thumbnail(TIFF* tiff) {
  return (tag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
}

/// ImageJ lists only the first page of a stack beyond 4 GiB, and counts the rest in its text.
void check_imagej_count(const std::vector<Image>& pages) {
  const auto& texts = pages[0].metadata.tiff_texts;
  const auto text = texts.find(TIFFTAG_IMAGEDESCRIPTION);
  if (pages.size() > 1 || text == texts.end() || !text->second.starts_with("ImageJ=")) return;
  const std::size_t at = text->second.find("\nimages=");
  if (at == std::string::npos || pages[0].picture.channels > 1) return;
  if (std::strtol(&text->second[at + 8], nullptr, 10) > 1) {
    throw InputError("this ImageJ stack lists only its first page; save it as a BigTIFF");
  }
}

}  // namespace

std::vector<Image> decode_tiff(std::string_view bytes) {
  const TiffFile file(bytes);
  TIFF* tiff = file.get();
  if (is_thumbnail(tiff)) {
    throw InputError("it starts with a thumbnail, as camera raw files do; export a plain TIFF");
  }
  std::vector<Image> pages;
  // Any number of pages could point at the same few bytes.
  std::size_t unclaimed = bytes.size();
  const auto add_page = [&] {
    unclaimed -= check_page(tiff, unclaimed);
    pages.push_back(read_page(tiff));
  };
  add_page();
  while (TIFFLastDirectory(tiff) == 0) {
    if (TIFFReadDirectory(tiff) == 0) throw_damaged();
    if (!is_thumbnail(tiff)) add_page();
  }
  check_imagej_count(pages);
  return pages;
}

}  // namespace heatbath::io
