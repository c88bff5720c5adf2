#include "matrix.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace heatbath {
namespace io {
namespace {

std::vector<float> to_floats(const cv::Mat& matrix) {
  std::vector<float> values(matrix.total() * matrix.channels());
  matrix.convertTo(cv::Mat(matrix.size(), CV_32FC(matrix.channels()), values.data()), CV_32F);
  return values;
}

Depth depth_of(const cv::Mat& matrix) {
  if (matrix.depth() == CV_8U) return Depth::uint8;
  return matrix.depth() == CV_16U ? Depth::uint16 : Depth::float32;
}

}  // namespace

Planes split(const cv::Mat& matrix) {
  Planes planes;
  cv::split(matrix, planes);
  return planes;
}

cv::Mat merge(const Planes& planes) {
  cv::Mat matrix;
  cv::merge(planes, matrix);
  return matrix;
}

cv::Mat swap_red_and_blue(const cv::Mat& matrix) {
  if (matrix.channels() < 3) return matrix;
  Planes planes = split(matrix);
  std::swap(planes[0], planes[2]);
  return merge(planes);
}

cv::Mat upright(cv::Mat matrix, int orientation) {
  if (orientation < 2 || orientation > 8) return matrix;
  // 5 to 8 are 1 to 4 after a transposition: as stored, mirrored, both, upside down.
  if (orientation > 4) matrix = matrix.t();
  const int flips = (orientation - 1) % 4;
  if (flips == 1 || flips == 2) cv::flip(matrix, matrix, 1);
  if (flips == 2 || flips == 3) cv::flip(matrix, matrix, 0);
  return matrix;
}

double full_scale(const cv::Mat& matrix) {
  if (matrix.depth() == CV_8U) return 255;
  return matrix.depth() == CV_16U ? 65535 : 1;
}

double white_of(const Picture& picture) {
  if (picture.depth == Depth::uint8) return 255;
  if (picture.depth == Depth::uint16) return 65535;
  // Noise and highlights overshoot white, but seldom by as much again.
  for (const double white : {1.0, 255.0, 65535.0}) {
    const auto far_above =
        std::ranges::count_if(picture.values, [white](float value) { return value > 2 * white; });
    if (far_above <= std::ssize(picture.values) / 100) return white;
  }
  return std::ranges::max(picture.values);
}

cv::Mat view(const Picture& picture) {
  return cv::Mat(picture.values).reshape(picture.channels, picture.height);
}

cv::Mat with_channels(const cv::Mat& matrix, int channels) {
  if (matrix.channels() == channels) return matrix;
  cv::Mat converted;
  cv::cvtColor(matrix, converted, channels == 1 ? cv::COLOR_RGB2GRAY : cv::COLOR_GRAY2RGB);
  return converted;
}

Image to_image(const cv::Mat& matrix) {
  Image image;
  Planes planes = split(matrix);
  if (has_alpha(matrix)) {
    image.alpha = to_floats(planes.back());
    planes.pop_back();
  }
  image.picture = {.width = matrix.cols,
                   .height = matrix.rows,
                   .channels = static_cast<int>(planes.size()),
                   .depth = depth_of(matrix),
                   .values = to_floats(merge(planes))};
  return image;
}

}  // namespace io

Picture conform(const Picture& picture, const Picture& like) {
  const double scale = picture.depth == like.depth ? 1 : io::white_of(like) / io::white_of(picture);
  Picture conformed =
      io::to_image(io::with_channels(io::view(picture), like.channels) * scale).picture;
  conformed.depth = like.depth;
  return conformed;
}

}  // namespace heatbath
