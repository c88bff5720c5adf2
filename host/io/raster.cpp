#include "raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "exif.hpp"
#include "heatbath/error.hpp"
#include "host/model/narrowing.hpp"
#include "host/model/picture.hpp"
#include "matrix.hpp"

namespace heatbath::io {
namespace {

void turn_upright(Raster& raster) {
  if (raster.orientation < 2 || raster.orientation > 8) return;
  cv::Mat& samples = raster.samples;
  // 5 to 8 are 1 to 4 after a transposition: as stored, mirrored, both, upside down.
  if (raster.orientation > 4) {
    samples = samples.t();
    if (auto& resolution = raster.metadata.resolution) {
      std::swap(resolution->across, resolution->down);
    }
  }
  const int flips = (raster.orientation - 1) % 4;
  if (flips == 1 || flips == 2) cv::flip(samples, samples, 1);
  if (flips == 2 || flips == 3) cv::flip(samples, samples, 0);
  mark_upright(raster.metadata);
}

/// In as few channels as the palette needs.
cv::Mat look_up(const cv::Mat& indices, const std::vector<Storage::Colour>& palette) {
  const bool grey = std::ranges::all_of(
      palette, [](const auto& colour) { return colour[0] == colour[1] && colour[0] == colour[2]; });
  const bool opaque = std::ranges::all_of(palette, [](const auto& c) { return c[3] == 255; });
  Planes planes;
  for (int channel = 0; channel < 4; ++channel) {
    if (channel == 3 ? opaque : channel > 0 && grey) continue;
    // Viewers show an index beyond the palette as black.
    std::vector<std::uint8_t> table(256, channel == 3 ? 255 : 0);
    std::ranges::transform(palette, table.begin(), [=](const auto& c) { return c[channel]; });
    cv::LUT(indices, table, planes.emplace_back());
  }
  return merge(planes);
}

Depth depth_of(const cv::Mat& samples) {
  if (samples.depth() == CV_8U) return Depth::uint8;
  return samples.depth() == CV_16U ? Depth::uint16 : Depth::float32;
}

void check_narrowing(const cv::Mat& samples) {
  Narrowing narrow;
  for (const cv::Range& rows : bands_of(samples.size())) {
    Planes planes = split(samples.rowRange(rows));
    if (has_alpha(samples)) planes.pop_back();
    for (const cv::Mat& plane : planes) {
      for (const double value : cv::Mat_<double>(plane)) narrow(value);
    }
  }
  narrow.check();
}

void copy_values(const cv::Mat& samples, Image& image) {
  const int channels = samples.channels() < 3 ? 1 : 3;
  image.picture = {samples.cols, samples.rows, channels, depth_of(samples),
                   std::vector<float>(samples.total() * channels)};
  if (has_alpha(samples)) image.alpha.resize(samples.total());
  for (const cv::Range& rows : bands_of(samples.size())) {
    cv::Mat floats;
    samples.rowRange(rows).convertTo(floats, CV_32F);
    Planes parts{view(image.picture).rowRange(rows)};
    if (has_alpha(samples)) parts.push_back(alpha_view(image).rowRange(rows));
    constexpr std::array kInOrder{0, 0, 1, 1, 2, 2, 3, 3};
    cv::mixChannels(&floats, 1, parts.data(), parts.size(), kInOrder.data(), floats.channels());
  }
}

}  // namespace

Image to_image(Raster raster) {
  turn_upright(raster);
  cv::Mat& samples = raster.samples;
  Storage& storage = raster.storage;
  if (!storage.palette.empty()) {
    storage.indices.assign(samples.datastart, samples.dataend);
    samples = look_up(samples, storage.palette);
  } else if (storage.packed_bits != 0) {
    samples *= level_step(storage.packed_bits);
  }
  Image image{.metadata = std::move(raster.metadata),
              .storage = std::move(storage),
              .notes = std::move(raster.notes)};
  if (samples.depth() == CV_64F || samples.depth() == CV_32S) check_narrowing(samples);
  copy_values(samples, image);
  return image;
}

void invert_grey(Raster& raster) {
  const int bits = raster.storage.packed_bits;
  Planes planes = split(raster.samples);
  cv::subtract(bits != 0 ? (1 << bits) - 1 : full_scale(planes[0]), planes[0], planes[0]);
  raster.samples = merge(planes);
}

std::size_t check_header(std::int64_t width, std::int64_t height, double least_bits_a_pixel,
                         std::size_t bytes) {
  check_size(width, height);
  const auto least_bytes =
      static_cast<std::size_t>(static_cast<double>(width * height) * least_bits_a_pixel / 8);
  if (least_bytes > bytes) {
    throw InputError(fmt::format(
        "the file is cut off or damaged: it is too short for the {} x {} pixels of its header",
        width, height));
  }
  return least_bytes;
}

void throw_damaged() { throw InputError("the file is cut off or damaged"); }

void throw_animated() {
  throw InputError("it is an animation; save the frame that you want as a file of its own");
}

}  // namespace heatbath::io
