#include "host/learn/crops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "heatbath/error.hpp"
#include "heatbath/train.hpp"
#include "host/model/opponents.hpp"
#include "host/model/picture.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

static_assert(kMinTrainingSide == std::max(Crops::kWidth, Crops::kHeight));

/// A quantity whose logarithm is uniform.
struct Spread {
  float least;
  float octaves;

  [[nodiscard]] float draw(std::uint32_t bits) const {
    return least * scalar::exp2(octaves * scalar::uniform(bits));
  }
};

constexpr Spread kGreySigma{26, 1.25F};
constexpr Spread kColourSigma{17, 1.45F};

/// A crop's contrast is varied, which teaches the faint textures that few photographs show.
constexpr Spread kContrast{0.5F, 1.6F};

/// So is its saturation. And a little of its luma is added to its chroma, as shading does on a
/// coloured surface, which makes a colour crop of a grey one.
constexpr Spread kSaturation{1, 1.3F};
constexpr float kTint = 0.2F;

Picture opponents_of(const Picture& picture) {
  const Levels levels = levels_of(picture);
  Picture result = picture;
  for (float& value : result.values) {
    value = static_cast<float>((value - levels.black) / levels.unit());
  }
  for (std::size_t i = 0; picture.channels == 3 && i < result.values.size(); i += 3) {
    const std::array colour = {result.values[i], result.values[i + 1], result.values[i + 2]};
    for (int k = 0; k < 3; ++k) result.values[i + k] = mixed(kToOpponents[k], colour);
  }
  return result;
}

/// Halving a photograph sharpens it and hides its own noise and compression.
Picture halved(const Picture& whole) {
  Picture half{whole.width / 2, whole.height / 2, whole.channels, Depth::float32, {}};
  for (int y = 0; y + 1 < whole.height; y += 2) {
    for (int x = 0; x + 1 < whole.width; x += 2) {
      for (int k = 0; k < whole.channels; ++k) {
        half.values.push_back((whole.at(x, y, k) + whole.at(x + 1, y, k) + whole.at(x, y + 1, k) +
                               whole.at(x + 1, y + 1, k)) /
                              4);
      }
    }
  }
  return half;
}

/// Twice the picture less its mean over 3 x 3, as cameras and scanners sharpen.
Picture sharpened(const Picture& soft) {
  Picture sharp = soft;
  for (int y = 1; y + 1 < soft.height; ++y) {
    for (int x = 1; x + 1 < soft.width; ++x) {
      for (int k = 0; k < soft.channels; ++k) {
        float sum = 0;
        for (int i = 0; i < 9; ++i) sum += soft.at(x + i % 3 - 1, y + i / 3 - 1, k);
        sharp.values[soft.index(x, y, k)] += soft.at(x, y, k) - sum / 9;
      }
    }
  }
  return sharp;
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
    const Picture& whole = sources_.emplace_back(opponents_of(picture));
    for (Picture other : {halved(whole), sharpened(whole)}) {
      if (is_large_enough(other)) sources_.push_back(std::move(other));
    }
  }
}

PhotoStart Crops::draw(const PhotoGrid& grid, const Clock& clock) const {
  PhotoStart batch(grid);
  for (int chain = 0; chain < grid.chains; ++chain) draw_crop(grid, clock, chain, batch);
  return batch;
}

void Crops::draw_crop(const PhotoGrid& grid, const Clock& clock, int chain,
                      PhotoStart& batch) const {
  const auto [where, how, colours] =
      scalar::Random(clock, Stream::training_crops, chain, 0).blocks<3>();
  // Colour has a second try for a source that is not grey.
  const Picture& first = sources_[below(std::ssize(sources_), where[0])];
  const Picture& source =
      first.channels < grid.channels ? sources_[below(std::ssize(sources_), where[1])] : first;
  const bool transposed = (where[1] & 1) != 0;
  const int left = below(source.width - (transposed ? kHeight : kWidth) + 1, where[2]);
  const int top = below(source.height - (transposed ? kWidth : kHeight) + 1, where[3]);
  const float sigma = (grid.channels == 1 ? kGreySigma : kColourSigma).draw(how[0]);
  const float contrast = kContrast.draw(how[1]);
  const float saturation = kSaturation.draw(how[2]);
  const float tint = kTint * scalar::uniform(how[3]) * scalar::uniform(how[3]);

  for (int k = 0; k < grid.channels; ++k) {
    const int plane = grid.plane(chain, k);
    const float of_luma = k == 0 ? 1 : tint * scalar::normals(colours)[k];
    batch.noise[plane].sigmas = {Guess::exactly(sigma)};
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const float* pixel = &source.values[transposed ? source.index(left + y, top + x)
                                                       : source.index(left + x, top + y)];
        const float chroma = k > 0 && k < source.channels ? saturation * pixel[k] : 0;
        const auto words = scalar::Random(clock, Stream::training_noise, plane, y * kWidth + x)();
        const auto [grain, noise] = scalar::normal_pair(words[0], words[1]);
        const auto index = grid.index(plane, y, x);
        batch.pixels[index] = contrast * (of_luma * pixel[0] + chroma) + kPriorGrains[k] * grain;
        batch.data[index] = batch.pixels[index] + sigma * noise;
      }
    }
  }
}

}  // namespace heatbath
