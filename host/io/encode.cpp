#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <new>
#include <opencv2/imgcodecs.hpp>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "matrix.hpp"
#include "muted_stderr.hpp"
#include "tiff.hpp"

namespace heatbath {
namespace io {
namespace {

using Notes = std::vector<std::string>;

/// What a format can hold.
struct Format {
  std::string_view extension;
  int bits = 8;      ///< The most in a value; 32 means floats.
  int channels = 0;  ///< 1 or 3 if it takes only grey or only colour.
  bool alpha = false;
  int longest_side = 1 << 20;  ///< By default, the longest that OpenCV reads back.
};

constexpr std::array<Format, 11> kFormats{{
    {.extension = ".png", .bits = 16, .alpha = true, .longest_side = 1'000'000},
    {.extension = ".tif", .bits = 32, .alpha = true, .longest_side = kMaxPixels},
    {.extension = ".tiff", .bits = 32, .alpha = true, .longest_side = kMaxPixels},
    {.extension = ".jpg", .longest_side = 65'500},
    {.extension = ".jpeg", .longest_side = 65'500},
    {.extension = ".webp", .alpha = true, .longest_side = 16'383},
    {.extension = ".bmp"},
    {.extension = ".pnm", .bits = 16},
    {.extension = ".ppm", .bits = 16, .channels = 3},
    {.extension = ".pgm", .bits = 16, .channels = 1},
    {.extension = ".pbm", .bits = 1, .channels = 1},
}};

const Format& format_for(const std::filesystem::path& path, const Picture& picture) {
  const auto* format = std::ranges::find(kFormats, extension_of(path), &Format::extension);
  if (format == kFormats.end()) {
    std::array<std::string_view, kFormats.size()> known;
    std::ranges::transform(kFormats, known.begin(), &Format::extension);
    throw InputError(fmt::format("cannot write '{}': its name must end in one of {}", path.string(),
                                 fmt::join(known, " ")));
  }
  if (std::max(picture.width, picture.height) > format->longest_side) {
    throw InputError(fmt::format("cannot write '{}': {} holds at most {} pixels a side; use .tif",
                                 path.string(), format->extension, format->longest_side));
  }
  return *format;
}

void check_shape(const Image& image) {
  const Picture& picture = image.picture;
  if (picture.width < 1 || picture.height < 1 || (picture.channels != 1 && picture.channels != 3) ||
      std::ssize(picture.values) != picture.pixels() * picture.channels ||
      (!image.alpha.empty() && std::ssize(image.alpha) != picture.pixels())) {
    throw InputError("the picture's values do not match its width, height and channels");
  }
}

cv::Mat fit_channels(const Image& image, const Format& format, Notes& notes) {
  const Picture& picture = image.picture;
  const int channels = format.channels == 0 ? picture.channels : format.channels;
  if (channels < picture.channels) {
    notes.push_back(fmt::format("{} holds no colour: converted to grey", format.extension));
  }
  cv::Mat colours = with_channels(view(picture), channels);
  if (image.alpha.empty()) return colours;
  if (format.alpha) return merge({colours, cv::Mat(image.alpha).reshape(1, picture.height)});
  notes.push_back(fmt::format("{} holds no alpha: transparency was left out", format.extension));
  return colours;
}

cv::Mat fit_depth(const cv::Mat& values, const Picture& picture, const Format& format,
                  Notes& notes) {
  const int own_bits = picture.depth == Depth::uint8 ? 8 : picture.depth == Depth::uint16 ? 16 : 32;
  const int bits = std::min(own_bits, format.bits);
  if (bits == 32) return values;

  const double white = white_of(picture);
  const int top = (1 << bits) - 1;
  if (bits < own_bits) {
    notes.push_back(
        fmt::format("{} holds no {}-bit values: 0 to {:g} was scaled and rounded to 0 to {}",
                    format.extension, own_bits, white, top));
  }
  // OpenCV's rounding wraps beyond the range of an int, so clip first.
  const cv::Mat clipped = cv::max(cv::min(values.reshape(1), white), 0);
  cv::Mat rounded;
  clipped.reshape(values.channels()).convertTo(rounded, bits == 16 ? CV_16U : CV_8U, top / white);
  return rounded;
}

std::string encode_with_opencv(cv::Mat matrix, const Format& format) {
  if (matrix.channels() == 2) {  // OpenCV takes alpha only beside three colours.
    const Planes planes = split(matrix);
    matrix = merge({planes[0], planes[0], planes[0], planes[1]});
  }
  std::vector<uchar> bytes;
  if (!cv::imencode(std::string(format.extension), swap_red_and_blue(matrix), bytes)) {
    throw Error(fmt::format("OpenCV could not encode the picture as {}", format.extension));
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace
}  // namespace io

void check_image_format(const std::filesystem::path& path, const Picture& picture) {
  if (io::format_for(path, picture).bits == 32 || picture.depth != Depth::float32) return;
  const double white = io::white_of(picture);
  const auto [least, greatest] = std::ranges::minmax(picture.values);
  const auto far_below =
      std::ranges::count_if(picture.values, [&](float value) { return value < -white / 4; });
  if ((least < greatest && greatest < white / 255) || far_below > std::ssize(picture.values) / 4) {
    throw InputError(
        fmt::format("cannot write '{}': values from {:g} to {:g} would come out black; use .tif",
                    path.string(), least, greatest));
  }
}

EncodedImage encode_image(const std::filesystem::path& path, const Image& image) try {
  io::check_shape(image);
  const io::Format& format = io::format_for(path, image.picture);
  EncodedImage encoded;
  const cv::Mat values = io::fit_channels(image, format, encoded.notes);
  const cv::Mat stored = io::fit_depth(values, image.picture, format, encoded.notes);

  const io::MutedStderr muted;
  encoded.bytes = format.extension.starts_with(".tif") ? io::encode_tiff(stored)
                                                       : io::encode_with_opencv(stored, format);
  return encoded;
} catch (const cv::Exception& error) {
  if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
  throw Error(fmt::format("cannot write '{}': OpenCV failed ({})", path.string(), error.err));
}

std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image) {
  EncodedImage encoded = encode_image(path, image);
  write_files(std::array{FileContents{path, std::move(encoded.bytes)}});
  return std::move(encoded.notes);
}

}  // namespace heatbath
