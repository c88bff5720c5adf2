#pragma once

#include <cstdint>

#include "kernels/jobs/replicas.hpp"

namespace heatbath {

/// The energy Σ weight x_u x_v + Σ linear x_v of variables that are 0 or 1.
struct QuadraticSites {
  /// Terms are at most 1, times this. Times any of a word's bits, they are still normal floats.
  static constexpr float kScale = 0x1p90F;

  struct alignas(8) Edge {
    std::uint32_t word;  ///< The neighbour's row times kMaxLanes.
    float weight;
  };

  /// The edges to sites of earlier stages come first. The next site's follow.
  struct alignas(16) Site {
    std::uint32_t word;
    float linear;
    std::uint32_t first_edge;
    std::uint32_t first_later_edge;
  };

  const Site* sites;  ///< With one more, for the end of the edges.
  const Edge* edges;
};

/// Redraws the sites, and leaves the parts of the new energy.
template <int Depth>
struct DrawQuadratic : OnBatches {
  QuadraticSites model;
  Heat heat;
  PartialSums parts;
};

}  // namespace heatbath
