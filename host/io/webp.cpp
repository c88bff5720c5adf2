#include <webp/mux.h>

#include <memory>

#include "bytes.hpp"
#include "codecs.hpp"
#include "exif.hpp"
#include "heatbath/error.hpp"

namespace heatbath::io {
namespace {

/// A file's chunks. It points into `bytes`, and is null if they are not a whole file.
auto chunks_of(std::string_view bytes) {
  const WebPData data{unsigned_bytes(bytes), bytes.size()};
  return std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)>(WebPMuxCreate(&data, /*copy_data=*/0),
                                                            WebPMuxDelete);
}

}  // namespace

// The format itself keeps a still picture under kMaxPixels.
Raster decode_webp(std::string_view bytes) {
  if (slice(bytes, 8, 4) != "WEBP") throw InputError("it is a sound or video file, not a picture");
  const auto chunks = chunks_of(bytes);
  if (!chunks) throw_damaged();
  if (WebPMuxAnimParams unused; WebPMuxGetAnimationParams(chunks.get(), &unused) == WEBP_MUX_OK) {
    throw_animated();
  }
  const auto chunk = [&](const char* type) {
    WebPData data{};
    WebPMuxGetChunk(chunks.get(), type, &data);
    return chars(data.bytes, data.size);
  };
  Raster raster{decode_with_opencv(bytes)};
  raster.metadata.colour_profile = chunk("ICCP");
  raster.metadata.xmp = chunk("XMP ");
  adopt_exif(chunk("EXIF"), raster);
  return raster;
}

std::string encode_webp(const Raster& raster) {
  const std::string bare = encode_with_opencv(raster, ".webp");
  const auto chunks = chunks_of(bare);
  const auto check = [](WebPMuxError status) {
    if (status != WEBP_MUX_OK) throw Error("libwebp could not add the metadata");
  };
  const auto add = [&](const char* type, const std::string& block) {
    const WebPData data{unsigned_bytes(block), block.size()};
    if (!block.empty()) check(WebPMuxSetChunk(chunks.get(), type, &data, /*copy_data=*/0));
  };
  add("ICCP", raster.metadata.colour_profile);
  add("EXIF", raster.metadata.exif);
  add("XMP ", raster.metadata.xmp);

  WebPData whole{};
  const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&whole, WebPDataClear);
  check(WebPMuxAssemble(chunks.get(), &whole));
  return std::string(chars(whole.bytes, whole.size));
}

}  // namespace heatbath::io
