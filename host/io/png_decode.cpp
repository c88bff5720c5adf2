#include <span>

#include "bytes.hpp"
#include "codecs.hpp"
#include "exif.hpp"
#include "png_session.hpp"

namespace heatbath::io {
namespace {

using namespace std::string_view_literals;

/// Those that libpng is to hand over as they are.
constexpr std::string_view kRawChunks =
    "acTL\0eXIf\0gAMA\0cHRM\0sRGB\0cICP\0mDCV\0cLLI\0oFFs\0sCAL\0pCAL\0tEXt\0zTXt\0iTXt\0"sv;

void read_bytes(png_structp png, png_bytep into, std::size_t size) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (size > rest.size()) png_error(png, "cut off");
  rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), size));
}

void read_palette(png_structp png, png_infop info, Storage& storage) {
  png_colorp colours = nullptr;
  png_bytep alphas = nullptr;
  int count = 0;
  int alpha_count = 0;
  png_get_PLTE(png, info, &colours, &count);
  png_get_tRNS(png, info, &alphas, &alpha_count, nullptr);
  for (int i = 0; i < count; ++i) {
    storage.palette.push_back({colours[i].red, colours[i].green, colours[i].blue,
                               i < alpha_count ? alphas[i] : png_byte{255}});
  }
}

void read_samples(png_structp png, png_infop info, std::size_t file_bytes, Raster& raster) {
  const auto width = static_cast<int>(png_get_image_width(png, info));
  const auto height = static_cast<int>(png_get_image_height(png, info));
  const int bits = png_get_bit_depth(png, info);
  check_header(width, height, bits * png_get_channels(png, info) / kBestDeflateRatio, file_bytes);
  if (bits < 8) raster.storage.packed_bits = bits;
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
    read_palette(png, info, raster.storage);
  } else if (png_get_valid(png, info, PNG_INFO_tRNS) != 0) {
    png_set_tRNS_to_alpha(png);  // Which widens packed grey too.
    raster.storage.packed_bits = 0;
  }
  png_set_packing(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  raster.samples.create(height, width,
                        CV_MAKETYPE(bits == 16 ? CV_16U : CV_8U, png_get_channels(png, info)));
  for (int pass = 0; pass < passes; ++pass) {
    for (int y = 0; y < height; ++y) png_read_row(png, raster.samples.ptr(y), nullptr);
  }
}

void adopt_chunk(std::string_view type, std::string_view data, Raster& raster) {
  if (type == "acTL") {
    if (number(data, 0, 4, Endian::big) > 1) throw_animated();
  } else if (type == "eXIf") {
    adopt_exif(data, raster);
  } else if (type == "iTXt" && take_prefix(data, kPngXmpPrefix)) {
    raster.metadata.xmp = data;
  } else {
    raster.metadata.png_chunks.emplace_back(type, data);
  }
}

void read_metadata(png_structp png, png_infop info, Raster& raster) {
  png_unknown_chunkp chunks = nullptr;
  const int count = png_get_unknown_chunks(png, info, &chunks);
  for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
    adopt_chunk(chars(chunk.name, 4), chars(chunk.data, chunk.size), raster);
  }

  png_charp name = nullptr;
  png_bytep profile = nullptr;
  png_uint_32 size = 0;
  if (png_get_iCCP(png, info, &name, nullptr, &profile, &size) != 0) {
    raster.metadata.colour_profile = chars(profile, size);
  }

  png_uint_32 across = 0;
  png_uint_32 down = 0;
  int unit = 0;
  if (png_get_pHYs(png, info, &across, &down, &unit) != 0) {
    raster.metadata.resolution =
        unit == PNG_RESOLUTION_METER
            ? Resolution{across / 100.0, down / 100.0, Resolution::Unit::centimetre}
            : Resolution{1.0 * across, 1.0 * down};
  }
}

}  // namespace

Raster decode_png(std::string_view bytes) {
  PngSession session(PngSession::Task::read);
  const std::size_t file_bytes = bytes.size();
  Raster raster;
  const bool whole = completes(session.on_failure, [&] {
    png_set_read_fn(session.png, &bytes, read_bytes);
    png_set_keep_unknown_chunks(session.png, PNG_HANDLE_CHUNK_ALWAYS, unsigned_bytes(kRawChunks),
                                kRawChunks.size() / 5);
    png_read_info(session.png, session.info);
    read_samples(session.png, session.info, file_bytes, raster);
    png_read_end(session.png, session.info);
  });
  if (!whole) throw_damaged();
  read_metadata(session.png, session.info, raster);
  return raster;
}

}  // namespace heatbath::io
