#include <array>
#include <cmath>

#include "bytes.hpp"
#include "codecs.hpp"
#include "heatbath/error.hpp"
#include "png_session.hpp"

namespace heatbath::io {
namespace {

/// On a photograph zlib's usual 6 takes several times as long, to save a few per cent.
constexpr int kCompressionLevel = 3;

void append_bytes(png_structp png, png_bytep data, std::size_t size) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(chars(data, size));
    return;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a jump may not leave a handler
  }
  png_error(png, "out of memory");
}

void set_palette(png_structp png, png_infop info, const std::vector<Storage::Colour>& palette) {
  std::array<png_color, PNG_MAX_PALETTE_LENGTH> colours{};
  std::array<png_byte, PNG_MAX_PALETTE_LENGTH> alphas{};
  int count = 0;
  int alpha_count = 0;
  for (const auto& [red, green, blue, alpha] : palette) {
    colours[count] = {red, green, blue};
    alphas[count++] = alpha;
    if (alpha != 255) alpha_count = count;
  }
  png_set_PLTE(png, info, colours.data(), count);
  if (alpha_count > 0) png_set_tRNS(png, info, alphas.data(), alpha_count, nullptr);
}

void set_layout(png_structp png, png_infop info, const Raster& raster) {
  constexpr std::array kKindByChannels{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const cv::Mat& samples = raster.samples;
  const bool indexed = !raster.storage.palette.empty();
  png_set_IHDR(png, info, samples.cols, samples.rows, bits_of(raster),
               indexed ? PNG_COLOR_TYPE_PALETTE : kKindByChannels[samples.channels() - 1],
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (indexed) set_palette(png, info, raster.storage.palette);
}

void set_resolution(png_structp png, png_infop info, const Resolution& resolution) {
  constexpr std::array kUnitsInAMetre{1.0, 1 / 0.0254, 100.0};
  const double scale = kUnitsInAMetre[static_cast<int>(resolution.unit)];
  const auto across = std::lround(resolution.across * scale);
  const auto down = std::lround(resolution.down * scale);
  if (std::min(across, down) < 1 || std::max(across, down) > PNG_UINT_31_MAX) return;
  png_set_pHYs(
      png, info, across, down,
      resolution.unit == Resolution::Unit::none ? PNG_RESOLUTION_UNKNOWN : PNG_RESOLUTION_METER);
}

void write_chunk(png_structp png, std::string_view type, std::string_view data) {
  png_write_chunk(png, unsigned_bytes(type), unsigned_bytes(data), data.size());
}

/// The chunks about colour must come before the palette, and the others may.
void write_header(png_structp png, png_infop info, const Metadata& metadata,
                  std::string_view xmp_chunk) {
  if (const std::string& profile = metadata.colour_profile; !profile.empty()) {
    png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, unsigned_bytes(profile),
                 profile.size());
  }
  if (metadata.resolution) set_resolution(png, info, *metadata.resolution);
  png_write_info_before_PLTE(png, info);
  for (const auto& [type, data] : metadata.png_chunks) write_chunk(png, type, data);
  if (!metadata.exif.empty()) write_chunk(png, "eXIf", metadata.exif);
  if (!metadata.xmp.empty()) write_chunk(png, "iTXt", xmp_chunk);
  png_write_info(png, info);
}

}  // namespace

std::string encode_png(const Raster& raster) {
  PngSession session(PngSession::Task::write);
  const std::string xmp_chunk = std::string(kPngXmpPrefix) + raster.metadata.xmp;
  std::string bytes;
  // Memory that is reserved and never touched costs nothing, where growing would copy.
  bytes.reserve(raster.samples.total() * raster.samples.elemSize());
  const bool written = completes(session.on_failure, [&] {
    png_set_write_fn(session.png, &bytes, append_bytes, [](png_structp) {});
    png_set_compression_level(session.png, kCompressionLevel);
    set_layout(session.png, session.info, raster);
    write_header(session.png, session.info, raster.metadata, xmp_chunk);
    png_set_packing(session.png);
    png_set_swap(session.png);
    for (int y = 0; y < raster.samples.rows; ++y) png_write_row(session.png, raster.samples.ptr(y));
    png_write_end(session.png, nullptr);
  });
  if (!written) throw Error("libpng could not encode the picture");
  return bytes;
}

}  // namespace heatbath::io
