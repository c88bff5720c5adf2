#include "host/learn/clique_statistics.hpp"

#include <algorithm>
#include <bit>

#include "host/model/prior_tables.hpp"

namespace heatbath {
namespace {

std::array<int, 2> traits_of(std::uint32_t label) {
  return {static_cast<int>(label % clique::kComponents),
          static_cast<int>(clique::kComponents + clique::scale_of(label))};
}

struct Corner {
  int chain;
  int y;
  int x;
};

void add_links(const PhotoGrid& grid, std::span<const std::uint32_t> labels, const Corner& corner,
               float weight, std::vector<float>& pairs) {
  const auto [chain, y, x] = corner;
  for (int axis = 0; axis < link::kAxes; ++axis) {
    const int column = x + link::right(axis);
    const std::uint32_t other =
        column < 0 ? 0 : labels[grid.index(chain, y + link::down(axis), column)];
    if (other == 0) continue;
    for (const int own_trait : traits_of(labels[grid.index(chain, y, x)])) {
      for (const int other_trait : traits_of(other)) {
        pairs[link::strength(axis, own_trait, other_trait)] += weight;
      }
    }
  }
}

}  // namespace

void CliqueStatistics::add(const PhotoGrid& grid, std::span<const float> pixels,
                           std::span<const std::uint32_t> labels, float weight) {
  using Window = std::array<float, clique::kPixels>;
  std::array<Window, clique::kMirrors> factors{};
  for (int mirror = 0; mirror < clique::kMirrors; ++mirror) {
    for (int i = 1; i < clique::kPixels; ++i) {
      factors[mirror][i] = static_cast<float>(coefficient_factor(i, mirror));
    }
  }

  const auto add_window = [&](int plane, int y, int x, std::uint32_t label, Scatter& scatter) {
    const float lambda =
        static_cast<float>(clique::kLowestScale) * std::bit_cast<float>(label & clique::kScaleMask);
    Window window;
    HB_UNROLL
    for (int p = 0; p < clique::kPixels; ++p) {
      window[p] = pixels[grid.index(plane, y + p / clique::kSide, x + p % clique::kSide)];
    }
    Window f = clique::transform(window);
    for (int i = 0; i < clique::kPixels; ++i) f[i] *= factors[label % clique::kMirrors][i];
    for (int i = 1; i < clique::kPixels; ++i) {
      const float row_factor = weight * lambda * f[i];
      for (int j = 0; j < clique::kPixels; ++j) scatter[i][j] += row_factor * f[j];
    }
  };
  const auto add_clique = [&](int chain, int y, int x) {
    const auto label = [&](int kind) { return labels[grid.index(grid.plane(chain, kind), y, x)]; };
    Orbit& orbit = orbits[label(0) % clique::kComponents / clique::kMirrors];
    const std::uint32_t scale = clique::scale_of(label(0));
    orbit.counts[grid.channels == 1 ? scale
                                    : scale * clique::kScales + clique::scale_of(label(1))] +=
        weight;
    for (int channel = 0; channel < grid.channels; ++channel) {
      const int kind = std::min(channel, 1);
      add_window(grid.plane(chain, channel), y, x, label(kind), orbit.scatters[kind]);
    }
  };
  for (int chain = 0; chain < grid.chains; ++chain) {
    for (int y = 0; y + clique::kReach < grid.height; ++y) {
      for (int x = 0; x + clique::kReach < grid.width; ++x) {
        add_clique(chain, y, x);
        add_links(grid, labels, {chain, y, x}, weight, pairs);
      }
    }
  }
}

}  // namespace heatbath
