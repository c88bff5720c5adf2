#include "matrix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/imgproc.hpp>

namespace heatbath {
namespace io {

Planes split(const cv::Mat& matrix) {
  Planes planes;
  cv::split(matrix, planes);
  return planes;
}

cv::Mat merge(const Planes& planes) {
  if (planes.size() == 1) return planes[0];
  cv::Mat matrix;
  cv::merge(planes, matrix);
  return matrix;
}

std::vector<cv::Range> bands_of(cv::Size size) {
  const int rows = std::max((1 << 16) / size.width, 1);
  std::vector<cv::Range> bands;
  for (int top = 0; top < size.height; top += rows) {
    bands.emplace_back(top, std::min(top + rows, size.height));
  }
  return bands;
}

double full_scale(const cv::Mat& matrix) {
  if (matrix.depth() == CV_8U) return 255;
  return matrix.depth() == CV_16U ? 65535 : 1;
}

double white_of(const std::vector<float>& values, Depth depth) {
  if (depth == Depth::uint8) return 255;
  if (depth == Depth::uint16) return 65535;
  // Noise and highlights overshoot white, but seldom by as much again.
  for (const double white : {1.0, 255.0, 65535.0}) {
    const auto far_above =
        std::ranges::count_if(values, [white](float value) { return value > 2 * white; });
    if (far_above <= std::ssize(values) / 100) return white;
  }
  return finite_range(values).second;
}

ShownRange shown_range(const Picture& picture, int bits) {
  constexpr double kFewestLevels = 32;
  const double white = white_of(picture);
  const bool is_16_bits = picture.depth == Depth::uint16;
  if (picture.depth == Depth::uint8 || (is_16_bits && bits >= 16)) return {0, white};
  const auto [least, greatest] = finite_range(picture.values);
  if (least == greatest) return {0, white};
  // Sensors of 10, 12 or 14 bits leave the top ones unused.
  if (is_16_bits) return {0, greatest < 1 << 14 ? greatest : white};
  const float undershoot = std::min(-greatest / 8, 0.0F);
  const auto far_below =
      std::ranges::count_if(picture.values, [=](float value) { return value < undershoot; });
  if (far_below > std::ssize(picture.values) / 100) return {least, greatest};
  const double levels = greatest / white * (bits == 16 ? 65535 : 255);
  return {0, greatest > 0 && levels < kFewestLevels ? greatest : white};
}

cv::Mat view(const Picture& picture) {
  return cv::Mat(picture.values).reshape(picture.channels, picture.height);
}

cv::Mat alpha_view(const Image& image) {
  return cv::Mat(image.alpha).reshape(1, image.picture.height);
}

cv::Mat with_channels(const cv::Mat& matrix, int channels) {
  if (matrix.channels() == channels) return matrix;
  cv::Mat converted;
  cv::cvtColor(matrix, converted, channels == 1 ? cv::COLOR_RGB2GRAY : cv::COLOR_GRAY2RGB);
  return converted;
}

}  // namespace io

namespace {

Picture blank(cv::Size size, const Picture& like) {
  return {size.width, size.height, like.channels, like.depth,
          std::vector<float>(static_cast<std::size_t>(size.area()) * like.channels)};
}

}  // namespace

std::pair<float, float> finite_range(const std::vector<float>& values) {
  float least = std::numeric_limits<float>::max();
  float greatest = -least;
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return least <= greatest ? std::pair{least, greatest} : std::pair{0.0F, 0.0F};
}

Picture conform(const Picture& picture, const Picture& like) {
  const double scale = picture.depth == like.depth ? 1 : io::white_of(like) / io::white_of(picture);
  Picture conformed = blank({picture.width, picture.height}, like);
  io::with_channels(io::view(picture), like.channels).convertTo(io::view(conformed), CV_32F, scale);
  return conformed;
}

Picture unconvert(const Picture& written, const Picture& original) {
  if (written.depth >= original.depth) {
    return conform(written, original);
  }
  const auto [black, white] = io::shown_range(original, written.depth == Depth::uint16 ? 16 : 8);
  Picture restored = blank({written.width, written.height}, original);
  io::with_channels(io::view(written), original.channels)
      .convertTo(io::view(restored), CV_32F, (white - black) / io::white_of(written), black);
  return restored;
}

Picture shrink(const Picture& picture, int longest_side) {
  const double scale = std::min(1.0, 1.0 * longest_side / std::max(picture.width, picture.height));
  const cv::Size size(std::max(cvRound(scale * picture.width), 1),
                      std::max(cvRound(scale * picture.height), 1));
  Picture small = blank(size, picture);
  cv::resize(io::view(picture), io::view(small), size, 0, 0, cv::INTER_AREA);
  return small;
}

Picture middle_of(const Picture& picture, int longest_side) {
  const cv::Size size(std::min(picture.width, longest_side),
                      std::min(picture.height, longest_side));
  const cv::Point corner((picture.width - size.width) / 2, (picture.height - size.height) / 2);
  Picture middle = blank(size, picture);
  io::view(picture)(cv::Rect(corner, size)).copyTo(io::view(middle));
  return middle;
}

}  // namespace heatbath
