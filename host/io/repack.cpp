#include <fmt/format.h>

#include <algorithm>

#include "format.hpp"
#include "matrix.hpp"

namespace heatbath::io {
namespace {

Storage::Colour colour_at(const cv::Mat& samples, std::size_t pixel) {
  const int channels = samples.channels();
  const std::uint8_t* first = samples.data + pixel * channels;
  const int step = channels < 3 ? 0 : 1;
  return {first[0], first[step], first[2 * step],
          has_alpha(samples) ? first[channels - 1] : std::uint8_t{255}};
}

/// Empty if a colour is not in the palette. A pixel whose colour is as it was keeps its index.
cv::Mat indices_of(const cv::Mat& samples, const Storage& before) {
  const auto& palette = before.palette;
  cv::Mat indices(samples.size(), CV_8U);
  for (std::size_t pixel = 0; pixel < samples.total(); ++pixel) {
    const Storage::Colour colour = colour_at(samples, pixel);
    std::size_t index = pixel < before.indices.size() ? before.indices[pixel] : 0;
    if (index >= palette.size() || palette[index] != colour) {
      index = std::ranges::find(palette, colour) - palette.begin();
    }
    if (index == palette.size()) return {};
    indices.data[pixel] = index;
  }
  return indices;
}

/// Empty if a grey lies between the levels.
cv::Mat levels_of(const cv::Mat& samples, int bits) {
  const int step = level_step(bits);
  const auto is_level = [step](int grey) { return grey % step == 0; };
  if (samples.channels() > 1 || !std::all_of(samples.datastart, samples.dataend, is_level)) {
    return {};
  }
  return samples / step;
}

}  // namespace

void repack(Raster& raster, const Storage& before, const Format& format) {
  const bool indexed = !before.palette.empty();
  if (!indexed && before.packed_bits == 0) return;
  if (!format.holds_palettes() || raster.samples.depth() != CV_8U) return;
  // A TIFF's palette has no alpha.
  if (format.codec == Codec::tiff && has_alpha(raster.samples)) return;

  const cv::Mat small =
      indexed ? indices_of(raster.samples, before) : levels_of(raster.samples, before.packed_bits);
  if (small.empty()) {
    raster.notes.push_back(
        fmt::format("the result has more shades than the input's {}: written with 8 bits a channel",
                    indexed ? "palette" : fmt::format("{}-bit grey", before.packed_bits)));
    return;
  }
  raster.samples = small;
  raster.storage.palette = before.palette;
  raster.storage.packed_bits = before.packed_bits;
}

}  // namespace heatbath::io
