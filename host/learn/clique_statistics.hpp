#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/jobs/links.hpp"
#include "kernels/jobs/photo_grid.hpp"

namespace heatbath {

/// The prior's sufficient statistics: the energy of labelled cliques is the sum over orbits of
/// <matrices, scatters> / 2 - <log_weights, counts>, less a multiple of <links, pairs>.
struct CliqueStatistics {
  /// The sum of lambda f f' over orthonormal coefficients f, with each clique's mirror undone.
  using Scatter = std::array<std::array<float, clique::kPixels>, clique::kPixels>;
  struct Orbit {
    std::array<Scatter, 2> scatters{};
    std::array<float, std::size_t{clique::kScales} * clique::kScales> counts{};
  };
  std::array<Orbit, clique::kOrbits> orbits{};

  /// How often two traits are linked, in the order of the strengths.
  std::vector<float> pairs = std::vector<float>(link::kStrengths);

  /// Adds `weight` times the statistics of every clique.
  void add(const PhotoGrid& grid, std::span<const float> pixels,
           std::span<const std::uint32_t> labels, float weight);
};

}  // namespace heatbath
