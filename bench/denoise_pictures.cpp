#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "denoise.hpp"
#include "heatbath/image.hpp"

namespace heatbath::bench {
namespace {

namespace fs = std::filesystem;

struct TwoColours {
  cv::Scalar first;
  cv::Scalar second;
};

cv::Mat pixels_of_colour(const cv::Mat& picture, const cv::Scalar& colour) {
  cv::Mat mask;
  cv::inRange(picture, colour, colour, mask);
  return mask;
}

std::optional<TwoColours> two_colours(const cv::Mat& picture) {
  const cv::Scalar first = cv::sum(picture({0, 0, 1, 1}));
  const cv::Mat rest = ~pixels_of_colour(picture, first);
  const cv::Scalar second = cv::Vec4i(cv::mean(picture, rest));
  if (cv::countNonZero(rest) == 0 ||
      cv::countNonZero(rest & ~pixels_of_colour(picture, second)) > 0) {
    return std::nullopt;
  }
  return TwoColours{first, second};
}

void draw_shape(cv::Mat& canvas, int kind, cv::RNG& random) {
  const auto near = [&random](cv::Point centre, int reach) {
    return centre + cv::Point{random.uniform(-reach, reach), random.uniform(-reach, reach)};
  };
  const cv::Point centre{random.uniform(0, canvas.cols), random.uniform(0, canvas.rows)};
  const cv::Scalar ink = 255 - canvas.at<uchar>(centre);  // So that every shape shows.
  const int size = random.uniform(15, 90);
  if (kind == 0) {
    cv::circle(canvas, centre, size, ink, cv::FILLED);
  } else if (kind == 1) {
    const cv::Point reach{size, random.uniform(15, 90)};
    cv::rectangle(canvas, centre - reach / 2, centre + reach / 2, ink, cv::FILLED);
  } else if (kind == 2) {
    std::vector<cv::Point> corners(6);
    for (cv::Point& corner : corners) corner = near(centre, size);
    std::vector<cv::Point> hull;
    cv::convexHull(corners, hull);
    cv::fillConvexPoly(canvas, hull, ink);
  } else {
    const cv::Point end = near(centre, 3 * size);
    cv::line(canvas, centre, end, ink, random.uniform(5, 14));
  }
}

}  // namespace

Picture to_picture(const cv::Mat& bytes) {
  return {.width = bytes.cols,
          .height = bytes.rows,
          .channels = bytes.channels(),
          .depth = Depth::uint8,
          .values = {bytes.datastart, bytes.dataend}};
}

cv::Mat to_matrix(const Picture& picture, int depth) {
  cv::Mat matrix;
  cv::Mat(picture.values).reshape(picture.channels, picture.height).convertTo(matrix, depth);
  return matrix;
}

std::vector<Sample> read_folder(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    throw InputError(fmt::format("'{}' is not a folder", folder.string()));
  }
  std::vector<fs::path> paths(fs::directory_iterator(folder), {});
  std::ranges::sort(paths);

  std::vector<Sample> samples;
  for (const fs::path& path : paths) {
    try {
      const Picture picture = read_image(path).picture;
      Picture eight_bits;
      eight_bits.channels = picture.channels;
      const cv::Mat clean = to_matrix(conform(picture, eight_bits), CV_8U);
      samples.push_back({path.filename(), clean, {}, two_colours(clean).has_value()});
    } catch (const InputError& error) {
      cli::warn(fmt::format("skipped: {}", error.what()));
    }
  }
  if (samples.empty()) throw InputError(fmt::format("'{}' holds no picture", folder.string()));
  return samples;
}

std::vector<Sample> draw_shapes(cv::RNG& random) {
  constexpr int kKinds = 4;
  constexpr int kShapesInAPicture = 20;
  const std::array<cv::Size, 6> sizes{
      {{509, 487}, {513, 511}, {451, 577}, {575, 449}, {497, 502}, {530, 471}}};

  std::vector<Sample> samples;
  for (const cv::Size size : sizes) {
    cv::Mat canvas(size, CV_8U, cv::Scalar(255));
    for (int i = 0; i < kShapesInAPicture; ++i) draw_shape(canvas, i % kKinds, random);
    samples.push_back({fmt::format("shapes {}x{}", size.width, size.height), canvas, {}, true});
  }
  return samples;
}

void add_noise(Sample& sample, double sigma, double flip_rate, cv::RNG& random) {
  const cv::Mat& clean = sample.clean;
  if (const auto colours = two_colours(clean)) {
    cv::Mat draws(clean.size(), CV_32F);
    random.fill(draws, cv::RNG::UNIFORM, 0, 1);
    sample.noisy = cv::Mat(clean.size(), clean.type(), colours->second);
    sample.noisy.setTo(colours->first,
                       pixels_of_colour(clean, colours->first) ^ (draws < flip_rate));
  } else {
    cv::Mat noise(clean.size(), CV_32FC(clean.channels()));
    random.fill(noise.reshape(1), cv::RNG::NORMAL, 0, sigma);
    cv::add(clean, noise, sample.noisy, cv::noArray(), CV_8U);  // Rounds and clips.
  }
}

}  // namespace heatbath::bench
