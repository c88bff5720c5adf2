// clang-format off
#include <cstdio>  // jpeglib.h needs FILE and size_t declared before it.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <cstdlib>

#include "bytes.hpp"
#include "codecs.hpp"
#include "exif.hpp"
#include "heatbath/error.hpp"
#include "long_jump.hpp"
#include "matrix.hpp"

namespace heatbath::io {
namespace {

constexpr int kQuality = 95;
constexpr int kExifOrXmp = JPEG_APP0 + 1;
constexpr int kProfile = JPEG_APP0 + 2;
constexpr int kIptc = JPEG_APP0 + 13;
constexpr std::string_view kXmpPrefix{"http://ns.adobe.com/xap/1.0/\0", 29};

/// libjpeg only warns of a cut-off file, and fills the rest with grey.
void fail_if_pixels_are_lost(j_common_ptr codec, int /*level*/) {
  for (const int loss : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (codec->err->msg_code == loss) jump_to(codec->client_data);
  }
}

/// libjpeg's state for one file, and a buffer that it allocates. It prints nothing.
template <class Codec>
struct Session {
  Session() {
    codec.client_data = &on_failure;
    codec.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr failed) { jump_to(failed->client_data); };
    errors.emit_message = fail_if_pixels_are_lost;
  }

  ~Session() {
    jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec));
    std::free(buffer);
  }

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  std::jmp_buf on_failure{};
  jpeg_error_mgr errors{};
  Codec codec{};
  JOCTET* buffer = nullptr;
};

/// Huffman codes take a bit or more for each block. Arithmetic ones may take next to nothing.
double least_bits_a_pixel(const jpeg_decompress_struct& decoder) {
  if (decoder.arith_code != 0) return 0;
  const jpeg_component_info& first = decoder.comp_info[0];
  return 1.0 * first.h_samp_factor * first.v_samp_factor /
         (decoder.max_h_samp_factor * decoder.max_v_samp_factor * DCTSIZE2);
}

void read_metadata(Session<jpeg_decompress_struct>& session, Raster& raster) {
  jpeg_decompress_struct& decoder = session.codec;
  Metadata& metadata = raster.metadata;
  for (const auto* marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
    std::string_view data = chars(marker->data, marker->data_length);
    if (marker->marker == kIptc || marker->marker == JPEG_COM) {
      metadata.jpeg_segments.emplace_back(marker->marker, data);
    } else if (data.starts_with(kExifPrefix) && metadata.exif.empty()) {
      adopt_exif(data, raster);
    } else if (take_prefix(data, kXmpPrefix)) {
      metadata.xmp = data;
    }
  }
  if (unsigned size = 0; jpeg_read_icc_profile(&decoder, &session.buffer, &size) != 0) {
    metadata.colour_profile = chars(session.buffer, size);
  }
  const bool stated = decoder.density_unit != 0 || decoder.X_density != decoder.Y_density;
  if (stated && decoder.density_unit <= 2) {
    metadata.resolution = {1.0 * decoder.X_density, 1.0 * decoder.Y_density,
                           static_cast<Resolution::Unit>(decoder.density_unit)};
  }
}

/// A JPEG stores inks inverted, so each colour is its ink times the black.
void convert_inks(Raster& raster) {
  Planes planes = split(raster.samples);
  for (int ink = 0; ink < 3; ++ink) cv::multiply(planes[ink], planes[3], planes[ink], 1.0 / 255);
  planes.pop_back();
  raster.samples = merge(planes);
  raster.notes.emplace_back(kInksConverted);
}

void set_layout(jpeg_compress_struct& encoder, const Raster& raster) {
  encoder.image_width = raster.samples.cols;
  encoder.image_height = raster.samples.rows;
  encoder.input_components = raster.samples.channels();
  encoder.in_color_space = raster.samples.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, kQuality, TRUE);
  encoder.comp_info[0].h_samp_factor = encoder.comp_info[0].v_samp_factor = 1;  // Full chroma.

  Resolution resolution = raster.metadata.resolution.value_or(Resolution{});
  if (resolution.unit == Resolution::Unit::centimetre) {  // Most are whole only to the inch.
    resolution = {2.54 * resolution.across, 2.54 * resolution.down, Resolution::Unit::inch};
  }
  const auto [least, most] = std::minmax(resolution.across, resolution.down);
  if (least < 1 || most > 65535) return;
  encoder.density_unit = static_cast<UINT8>(resolution.unit);
  encoder.X_density = cvRound(resolution.across);
  encoder.Y_density = cvRound(resolution.down);
}

auto segments_of(const Metadata& metadata) {
  decltype(Metadata::jpeg_segments) segments;
  const auto add = [&](std::string_view prefix, const std::string& block) {
    if (!block.empty()) segments.emplace_back(kExifOrXmp, std::string(prefix) + block);
  };
  add(kExifPrefix, metadata.exif);
  add(kXmpPrefix, metadata.xmp);
  segments.insert(segments.end(), metadata.jpeg_segments.begin(), metadata.jpeg_segments.end());
  return segments;
}

}  // namespace

Raster decode_jpeg(std::string_view bytes) {
  Session<jpeg_decompress_struct> session;
  jpeg_decompress_struct& decoder = session.codec;
  Raster raster;
  const bool whole = completes(session.on_failure, [&] {
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, unsigned_bytes(bytes), bytes.size());
    for (const int marker : {kExifOrXmp, kProfile, kIptc, JPEG_COM}) {
      jpeg_save_markers(&decoder, marker, 0xffff);
    }
    jpeg_read_header(&decoder, TRUE);
    check_header(decoder.image_width, decoder.image_height, least_bits_a_pixel(decoder),
                 bytes.size());
    read_metadata(session, raster);
    jpeg_start_decompress(&decoder);
    raster.samples.create(static_cast<int>(decoder.output_height),
                          static_cast<int>(decoder.output_width),
                          CV_8UC(decoder.output_components));
    for (int y = 0; y < raster.samples.rows; ++y) {
      JSAMPROW row = raster.samples.ptr(y);
      jpeg_read_scanlines(&decoder, &row, 1);
    }
    jpeg_finish_decompress(&decoder);
  });
  if (!whole) throw_damaged();
  if (decoder.out_color_space == JCS_CMYK) convert_inks(raster);
  return raster;
}

std::string encode_jpeg(const Raster& raster) {
  Session<jpeg_compress_struct> session;
  jpeg_compress_struct& encoder = session.codec;
  const auto segments = segments_of(raster.metadata);
  const std::string& profile = raster.metadata.colour_profile;
  unsigned long size = 0;
  const bool written = completes(session.on_failure, [&] {
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &session.buffer, &size);
    set_layout(encoder, raster);
    jpeg_start_compress(&encoder, TRUE);
    for (const auto& [marker, data] : segments) {
      jpeg_write_marker(&encoder, marker, unsigned_bytes(data), data.size());
    }
    if (!profile.empty()) jpeg_write_icc_profile(&encoder, unsigned_bytes(profile), profile.size());
    for (int y = 0; y < raster.samples.rows; ++y) {
      JSAMPROW row = raster.samples.row(y).data;
      jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
  });
  if (!written) {
    session.buffer = nullptr;  // libjpeg may have freed it for a larger one.
    throw Error("libjpeg could not encode the picture");
  }
  return std::string(chars(session.buffer, size));
}

}  // namespace heatbath::io
