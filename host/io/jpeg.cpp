// OpenCV reports success on a cut-off JPEG and fills the rest with grey, so libjpeg is asked first.

// clang-format off
#include <cstdio>  // jpeglib.h needs FILE and size_t declared before it.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <csetjmp>
#include <memory>

#include "header.hpp"

namespace heatbath::io {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

[[noreturn]] void give_up(j_common_ptr decoder) {
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): an exception cannot pass through libjpeg
  std::longjmp(*static_cast<std::jmp_buf*>(decoder->client_data), 1);
}

void give_up_if_pixels_are_lost(j_common_ptr decoder, int /*level*/) {
  switch (decoder->err->msg_code) {
    case JWRN_JPEG_EOF:
    case JWRN_HIT_MARKER:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_MUST_RESYNC:
      give_up(decoder);
    default:
      break;
  }
}

int orientation_of(const jpeg_decompress_struct& decoder) {
  for (const auto* marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with("Exif")) return exif_orientation(data);
  }
  return 1;
}

/// Decodes at an eighth of the size, which reads every byte for little work.
void skim(jpeg_decompress_struct& decoder) {
  decoder.scale_denom = 8 * decoder.scale_num;
  jpeg_start_decompress(&decoder);
  JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                             decoder.output_width * decoder.output_components, 1);
  while (decoder.output_scanline < decoder.output_height) jpeg_read_scanlines(&decoder, row, 1);
  jpeg_finish_decompress(&decoder);
}

}  // namespace

Header jpeg_header(std::string_view bytes) {
  std::jmp_buf on_failure;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.client_data = &on_failure;
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = give_up;
  errors.emit_message = give_up_if_pixels_are_lost;
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &decoder, jpeg_destroy_decompress);

  // Nothing made after this line may need a destructor: the jump back would skip it.
  if (setjmp(on_failure) != 0) throw_damaged();  // NOLINT(modernize-avoid-setjmp-longjmp)
  jpeg_create_decompress(&decoder);
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&decoder, kExifMarker, 0xffff);
  jpeg_read_header(&decoder, TRUE);
  check_size(decoder.image_width, decoder.image_height);

  Header header;
  header.orientation = orientation_of(decoder);
  skim(decoder);
  return header;
}

}  // namespace heatbath::io
