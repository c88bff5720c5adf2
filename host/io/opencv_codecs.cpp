// BMP and PNM, and the pixels of WebP. Headers are read for what OpenCV does not report, or reports
// too late.

#include <fmt/format.h>

#include <cstdlib>
#include <limits>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "bytes.hpp"
#include "codecs.hpp"
#include "heatbath/error.hpp"
#include "late_codecs.hpp"
#include "matrix.hpp"
#include "muted_stderr.hpp"

namespace heatbath::io {
namespace {

/// Between this folder's order and that of OpenCV's codecs, in either direction.
void swap_red_and_blue(const cv::Mat& from, cv::Mat& to) {
  if (from.channels() < 3) {
    to = from;
  } else {
    cv::cvtColor(from, to, from.channels() == 3 ? cv::COLOR_RGB2BGR : cv::COLOR_RGBA2BGRA);
  }
}

std::int64_t next_pnm_number(std::istream& text) {
  while ((text >> std::ws).peek() == '#') {
    text.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  std::int64_t value = 0;
  if (!(text >> value)) throw_damaged();
  return value;
}

Raster one_bit(cv::Mat black_and_white) {
  black_and_white /= 255;
  return {.samples = black_and_white, .storage = {.packed_bits = 1}};
}

}  // namespace

cv::Mat decode_with_opencv(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) {
    throw InputError("a BMP, PNM or WebP file may not be larger than 2 GiB");
  }
  const MutedStderr muted;
  cv::Mat samples = late_codecs().imdecode({unsigned_bytes(bytes), static_cast<int>(bytes.size())},
                                           cv::IMREAD_UNCHANGED);
  if (samples.empty()) throw_damaged();
  swap_red_and_blue(samples, samples);
  return samples;
}

std::string encode_with_opencv(const Raster& raster, std::string_view extension) {
  const MutedStderr muted;
  std::vector<uchar> bytes;
  cv::Mat swapped;
  swap_red_and_blue(raster.samples, swapped);
  if (!late_codecs().imencode(std::string(extension), swapped, bytes, {})) {
    throw Error(fmt::format("OpenCV could not encode the picture as {}", extension));
  }
  swapped.release();
  return {bytes.begin(), bytes.end()};
}

Raster decode_bmp(std::string_view bytes) {
  constexpr std::int64_t kOs2HeaderSize = 12;
  constexpr std::int64_t kShortHeaderSize = 40;
  constexpr std::int64_t kHeaderSizeWithAlpha = 56;
  constexpr std::int64_t kMaskedPixels = 3;
  const auto field = [&](std::size_t at, std::size_t size) -> std::int64_t {
    return static_cast<std::int32_t>(number(bytes, at, size, Endian::little));
  };
  const auto bits_at = [&](std::size_t at) { return static_cast<double>(field(at, 2)); };
  const std::int64_t header_size = field(14, 4);
  if (header_size == kOs2HeaderSize) {
    check_header(field(18, 2), field(20, 2), bits_at(24), bytes.size());
  } else {
    // Runs may skip any number of pixels, and the height is negative when the top row comes first.
    const bool has_runs = field(30, 4) != 0 && field(30, 4) != kMaskedPixels;
    check_header(field(18, 4), std::abs(field(22, 4)), has_runs ? 0 : bits_at(28), bytes.size());
  }

  // OpenCV ignores the masks after a short header, and would swap the colours.
  const bool masks_follow = header_size == kShortHeaderSize && field(30, 4) == kMaskedPixels;
  if (masks_follow && field(28, 2) == 32 && field(54, 4) != 0xff0000) {
    throw InputError("this BMP has an unusual order of colours; save it as a PNG");
  }

  cv::Mat samples = decode_with_opencv(bytes);
  const bool has_alpha_mask = header_size >= kHeaderSizeWithAlpha && field(66, 4) != 0;
  if (has_alpha(samples) && !has_alpha_mask) cv::cvtColor(samples, samples, cv::COLOR_RGBA2RGB);
  return {samples};
}

Raster decode_pnm(std::string_view bytes) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  const char kind = bytes[1];
  std::istringstream text{std::string(bytes.substr(2, kLongestHeader))};
  const std::int64_t width = next_pnm_number(text);
  const int least_bits = kind == '4' ? 1 : (kind == '3' || kind == '6' ? 24 : 8);
  check_header(width, next_pnm_number(text), least_bits, bytes.size());
  if (kind == '1' || kind == '4') return one_bit(decode_with_opencv(bytes));

  const std::int64_t white = next_pnm_number(text);
  if (white < 1 || white > 65535) throw_damaged();
  cv::Mat samples = decode_with_opencv(bytes);
  const bool opencv_scales_it = (kind == '2' || kind == '3') && white <= 255;
  if (!opencv_scales_it) samples *= full_scale(samples) / static_cast<double>(white);
  return {samples};
}

}  // namespace heatbath::io
