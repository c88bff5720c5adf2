#include "tests/backends/cases/inputs.hpp"

#include <algorithm>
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
  const Picture photo = noisy_photo(grid.width, grid.height, grid.planes());
  PhotoStart start(grid);
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const bool in_frame =
          std::min({x, y, grid.width - 1 - x, grid.height - 1 - y}) < clique::kReach;
      for (int plane = 0; plane < grid.planes(); ++plane) {
        const auto index = grid.index(plane, y, x);
        start.pixels[index] = photo.at(x, y, plane);
        if (!in_frame && (x + 3 * y + plane) % 11 != 10) start.data[index] = start.pixels[index];
        start.tags[index] = (x / 2 + y) % settings.noise.bands;
      }
    }
  }
  std::ranges::fill(start.noise,
                    PlaneNoise{std::vector(settings.noise.bands, Guess{kSigma, 1, 100}),
                               {0.3, -0.9, 0.9},
                               {0.2, 0.01, 0.5}});
  PhotoField field(backend, grid, settings);
  field.set_prior(
      PriorTables(grid.channels == 1 ? Prior::builtin().grey : Prior::builtin().colour));
  field.start(start);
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

FactorGraph sparse_spins(int spins, int degree) {
  std::mt19937 random(3);
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  const auto weight = [&] { return below(1001) / 1000.0 - 0.5; };
  QuadraticEnergy energy{QuadraticEnergy::Domain::spin, std::vector<double>(spins)};
  std::ranges::generate(energy.linear, weight);
  for (int edge = 0; edge < spins * degree / 2; ++edge) {
    const int u = below(spins);
    energy.edges.push_back({u, (u + 1 + below(spins - 1)) % spins, weight()});
  }
  return FactorGraph(energy);
}

}  // namespace heatbath::cases
