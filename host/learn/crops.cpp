#include "host/learn/crops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "heatbath/error.hpp"
#include "heatbath/train.hpp"
#include "host/model/picture.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

static_assert(kMinTrainingSide == std::max(Crops::kWidth, Crops::kHeight));

/// Added to the clean crops. It bounds the precision that flat areas teach, so that chains mix.
constexpr float kGrain = 4;
constexpr float kLeastSigma = 15;
constexpr float kGreatestSigma = 50;

/// A crop's contrast is varied, which teaches the faint textures that few photographs show.
constexpr float kLeastContrast = 0.5F;
constexpr float kContrastOctaves = 1.6F;

Picture grey_of(const Picture& picture) {
  constexpr std::array<double, 3> kLuma = {0.299, 0.587, 0.114};
  const Levels levels = levels_of(picture);
  Picture grey{picture.width, picture.height, 1, Depth::float32, {}};
  grey.values.reserve(picture.pixels());
  for (auto pixel = picture.values.begin(); pixel != picture.values.end();
       pixel += picture.channels) {
    const double value =
        picture.channels == 1 ? *pixel : std::inner_product(kLuma.begin(), kLuma.end(), pixel, 0.0);
    grey.values.push_back(static_cast<float>((value - levels.black) / levels.unit()));
  }
  return grey;
}

/// Halving a photograph sharpens it and hides its own noise and compression.
Picture halved(const Picture& grey) {
  Picture half{grey.width / 2, grey.height / 2, 1, Depth::float32, {}};
  for (int y = 0; y + 1 < grey.height; y += 2) {
    for (int x = 0; x + 1 < grey.width; x += 2) {
      half.values.push_back(
          (grey.at(x, y) + grey.at(x + 1, y) + grey.at(x, y + 1) + grey.at(x + 1, y + 1)) / 4);
    }
  }
  return half;
}

bool is_large_enough(const Picture& picture) {
  return std::min(picture.width, picture.height) >= kMinTrainingSide;
}

/// A whole number in [0, count).
int below(std::ptrdiff_t count, std::uint32_t bits) {
  return static_cast<int>(scalar::multiply_wide(bits, count)[1]);
}

}  // namespace

Crops::Crops(std::span<const Picture> pictures) {
  if (pictures.empty()) throw InputError("training needs at least one picture");
  for (const Picture& picture : pictures) {
    check_picture(picture);
    if (!is_large_enough(picture)) {
      throw InputError(fmt::format("training picture {0} is {1} x {2}; the least is {3} x {3}",
                                   &picture - pictures.data() + 1, picture.width, picture.height,
                                   kMinTrainingSide));
    }
    sources_.push_back(grey_of(picture));
    if (Picture half = halved(sources_.back()); is_large_enough(half)) {
      sources_.push_back(std::move(half));
    }
  }
}

CropBatch Crops::draw(const PhotoGrid& grid, const Clock& clock) const {
  CropBatch batch{std::vector<float>(grid.size()), std::vector<float>(grid.size()),
                  std::vector<PhotoField::Noise>(grid.planes)};
  for (int plane = 0; plane < grid.planes; ++plane) {
    const scalar::Random random(clock, Stream::training_crops, plane, 0);
    const auto choices = random(0);
    const Picture& source = sources_[below(std::ssize(sources_), choices[0])];
    const float sigma = kLeastSigma + (kGreatestSigma - kLeastSigma) * scalar::uniform(choices[1]);
    const bool transposed = (choices[1] & 1) != 0;
    const int left = below(source.width - (transposed ? kHeight : kWidth) + 1, choices[2]);
    const int top = below(source.height - (transposed ? kWidth : kHeight) + 1, choices[3]);
    batch.noise[plane] = {sigma, kWidth * kHeight};
    const float contrast =
        kLeastContrast * scalar::exp2(kContrastOctaves * scalar::uniform(random(1)[0]));
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const auto words = scalar::Random(clock, Stream::training_noise, plane, y * kWidth + x)();
        const auto [grain, noise] = scalar::normal_pair(words[0], words[1]);
        const auto index = grid.index(plane, y, x);
        batch.clean[index] =
            kGrain * grain +
            contrast * (transposed ? source.at(left + y, top + x) : source.at(left + x, top + y));
        batch.noisy[index] = batch.clean[index] + sigma * noise;
      }
    }
  }
  return batch;
}

}  // namespace heatbath
