#include "tests/backends/cases/inputs.hpp"

#include <algorithm>
#include <limits>
#include <random>

namespace heatbath::cases {
namespace {

bool in_patch(int x, int y) { return ((x + y / 3) / 23 + y / 17) % 2 == 1; }

/// The sum of four bytes, which is close to normal.
int noise(std::uint32_t bits) {
  int sum = -510;
  for (int byte = 0; byte < 4; ++byte) sum += static_cast<int>(bits >> 8 * byte & 0xFF);
  return sum * static_cast<int>(kSigma) / 148;
}

}  // namespace

Picture noisy_photo(int width, int height, int channels) {
  Picture photo{width, height, channels, Depth::uint8, {}};
  std::mt19937 random(1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int channel = 0; channel < channels; ++channel) {
        const int ramp = (x + 2 * y + 30 * channel) % 100;
        const int clean = in_patch(x, y) ? 255 - ramp : ramp;
        photo.values.push_back(static_cast<float>(std::clamp(clean + noise(random()), 0, 255)));
      }
    }
  }
  return photo;
}

Picture noisy_drawing(int width, int height) {
  Picture drawing{width, height, 1, Depth::uint8, {}};
  std::mt19937 random(2);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      drawing.values.push_back(in_patch(x, y) != (random() % 10 == 0) ? 255 : 0);
    }
  }
  return drawing;
}

PhotoField started_field(Backend& backend, const PhotoGrid& grid,
                         const PhotoField::Settings& settings) {
  const Picture photo = noisy_photo(grid.width, grid.height, grid.planes);
  std::vector<float> pixels(grid.size());
  std::vector<float> data(grid.size());
  for (std::int64_t pixel = 0; pixel < photo.pixels(); ++pixel) {
    for (int plane = 0; plane < grid.planes; ++plane) {
      const auto index = grid.index(plane, static_cast<int>(pixel / grid.width),
                                    static_cast<int>(pixel % grid.width));
      pixels[index] = photo.values[pixel * grid.planes + plane];
      data[index] = pixel % 11 == 10 ? std::numeric_limits<float>::quiet_NaN() : pixels[index];
    }
  }
  PhotoField field(backend, grid, settings);
  field.set_prior(PriorTables(Prior::builtin()));
  field.start(
      pixels, data,
      std::vector(grid.planes, PhotoField::Noise{kSigma, photo.pixels() - photo.pixels() / 11}));
  return field;
}

std::vector<std::uint32_t> noisy_spins(const SpinGrid& grid) {
  const Picture drawing = noisy_drawing(grid.width, grid.height);
  std::vector<std::uint32_t> words(grid.size());
  auto value = drawing.values.begin();
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      if (*value++ != 0) words[grid.word(x, y)] |= 1U << SpinGrid::bit(x);
    }
  }
  return words;
}

}  // namespace heatbath::cases
