#include "host/learn/clique_statistics.hpp"

#include <bit>

#include "host/model/prior_tables.hpp"

namespace heatbath {

void CliqueStatistics::add(const PhotoGrid& grid, std::span<const float> pixels,
                           std::span<const std::uint32_t> labels, float weight) {
  using Window = std::array<float, clique::kPixels>;
  std::array<Window, clique::kMirrors> factors{};
  for (int mirror = 0; mirror < clique::kMirrors; ++mirror) {
    for (int i = 1; i < clique::kPixels; ++i) {
      factors[mirror][i] = static_cast<float>(coefficient_factor(i, mirror));
    }
  }

  const auto add_clique = [&](int plane, int y, int x) {
    const std::uint32_t label = labels[grid.index(plane, y, x)];
    const std::uint32_t component = label % clique::kComponents;
    const float lambda =
        static_cast<float>(clique::kLowestScale) * std::bit_cast<float>(label & clique::kScaleMask);
    Window window;
    HB_UNROLL
    for (int p = 0; p < clique::kPixels; ++p) {
      window[p] = pixels[grid.index(plane, y + p / clique::kSide, x + p % clique::kSide)];
    }
    Window f = clique::transform(window);
    for (int i = 0; i < clique::kPixels; ++i) f[i] *= factors[component % clique::kMirrors][i];

    Orbit& orbit = orbits[component / clique::kMirrors];
    orbit.counts[(label - clique::kFirstScale) / clique::kScaleStep] += weight;
    for (int i = 1; i < clique::kPixels; ++i) {
      const float row_factor = weight * lambda * f[i];
      for (int j = 0; j < clique::kPixels; ++j) orbit.scatter[i][j] += row_factor * f[j];
    }
  };
  for (int plane = 0; plane < grid.planes; ++plane) {
    for (int y = 0; y + clique::kReach < grid.height; ++y) {
      for (int x = 0; x + clique::kReach < grid.width; ++x) add_clique(plane, y, x);
    }
  }
}

}  // namespace heatbath
