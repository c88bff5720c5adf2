#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/jobs/photo.hpp"

namespace heatbath {

/// The prior's sufficient statistics: the energy of labelled cliques is the sum over orbits of
/// <matrix, scatter> / 2 - <log_weights, counts>.
struct CliqueStatistics {
  struct Orbit {
    /// The sum of lambda f f' over orthonormal coefficients f, with each clique's mirror undone.
    std::array<std::array<float, clique::kPixels>, clique::kPixels> scatter{};
    std::array<float, clique::kScales> counts{};
  };
  std::array<Orbit, clique::kOrbits> orbits{};

  /// Adds `weight` times the statistics of every clique.
  void add(const PhotoGrid& grid, std::span<const float> pixels,
           std::span<const std::uint32_t> labels, float weight);
};

}  // namespace heatbath
