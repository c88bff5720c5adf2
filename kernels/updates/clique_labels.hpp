#pragma once

// Draws a clique's component and scale given its pixels.

#include <array>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

using Window = std::array<Float, clique::kPixels>;
using PerOrbit = std::array<Float, clique::kOrbits>;
using PerMirror = std::array<Float, clique::kMirrors>;

/// For each orbit, one parity's part of log2 of the exponential at the lowest scale. A mirror
/// changes the sign of a product according to its parity alone, so four parts serve four mirrors.
template <int Parity>
HB_INLINE PerOrbit exponent_part(const clique::Mixture& mixture, const Window& coefficients) {
  constexpr int kEnd = clique::first_product(Parity + 1);
  PerOrbit sums{};
  HB_UNROLL_ON_GPU
  for (int p = clique::first_product(Parity); p < kEnd; ++p) {
    const auto& factors = clique::kProductFactors[p];
    const Float product = coefficients[factors[0]] * coefficients[factors[1]];
    HB_UNROLL
    for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
      sums[orbit] = fma(mixture.exponent[p][orbit], product, sums[orbit]);
    }
  }
  return sums;
}

/// The sum of four terms, with the sign that each parity has in each mirror.
HB_INLINE PerMirror mirrored_sums(Float even, Float odd_across, Float odd_down, Float odd_both) {
  const PerMirror half = {even + odd_across, even - odd_across, odd_down + odd_both,
                          odd_down - odd_both};
  return {half[0] + half[2], half[1] + half[3], half[0] - half[2], half[1] - half[3]};
}

/// Turns the exponential of one scale into that of the next, whose lambda is four times as large.
/// The floor keeps clear of subnormal numbers, which are slow. Seven steps leave an error of 1e-3.
HB_INLINE Float next_scale(Float exponential) {
  constexpr float kFloor = 1e-30F;
  const Float square = fma(exponential, exponential, kFloor);
  return fma(square, square, kFloor);
}

HB_INLINE Bits draw_label(const clique::Mixture& mixture, const Window& window,
                          const RandomWords& words) {
  // Only pixels far outside 0 to 255 come near this; it keeps the total weight above the floor.
  constexpr float kLeastExponent = -50;

  // The component, with the scales summed out.
  const Window coefficients = clique::transform(window);
  const std::array exponent = {
      exponent_part<0>(mixture, coefficients), exponent_part<1>(mixture, coefficients),
      exponent_part<2>(mixture, coefficients), exponent_part<3>(mixture, coefficients)};
  std::array<Float, clique::kComponents> lowest;
  std::array<Float, clique::kComponents> running;
  Float sum{};
  HB_UNROLL_ON_GPU
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    PerMirror exponential = mirrored_sums(exponent[0][orbit], exponent[1][orbit],
                                          exponent[2][orbit], exponent[3][orbit]);
    PerMirror weight{};
    HB_UNROLL
    for (int scale = 0; scale < clique::kScales; ++scale) {
      HB_UNROLL
      for (int m = 0; m < clique::kMirrors; ++m) {
        exponential[m] =
            scale == 0 ? exp2(max(exponential[m], kLeastExponent)) : next_scale(exponential[m]);
        if (scale == 0) lowest[orbit * clique::kMirrors + m] = exponential[m];
        weight[m] = fma(mixture.weight[orbit][scale], exponential[m], weight[m]);
      }
    }
    HB_UNROLL
    for (int m = 0; m < clique::kMirrors; ++m) {
      running[orbit * clique::kMirrors + m] = sum += weight[m];
    }
  }
  const Bits component = categorical(running, words[0]);

  // The scale, given the component.
  Float exponential = pick(lowest, component);
  std::array<Float, clique::kScales> running_scales;
  sum = Float{};
  HB_UNROLL
  for (int scale = 0; scale < clique::kScales; ++scale) {
    std::array<Float, clique::kOrbits> weights;
    HB_UNROLL
    for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
      weights[orbit] = splat<Float>(mixture.weight[orbit][scale]);
    }
    running_scales[scale] = sum = fma(pick(weights, component >> 2), exponential, sum);
    exponential = next_scale(exponential);
  }
  const Bits scale = categorical(running_scales, words[1]);
  return clique::kFirstScale + scale * clique::kScaleStep + component;
}

template <class Team>
HB_INLINE void work(const DrawLabels& job, int tile_index, const Team& team) {
  const GridTile tile(job.grid, DrawLabels::Tiles{}, tile_index);
  team.for_each(DrawLabels::Tiles::kRows * TileSite::kPerRow, [&](int i) {
    const TileSite site = TileSite::numbered(i);
    const Mask is_clique = tile.has_column(site, 0, clique::kReach);
    if (!tile.has_row(site, 0, clique::kReach) || !any(is_clique)) return;
    Window window;
    HB_UNROLL
    for (int p = 0; p < clique::kPixels; ++p) {
      window[p] = load(tile.at(job.pixels, site.moved(p / clique::kSide, p % clique::kSide)));
    }
    const RandomWords words = tile.random(job.clock, Stream::clique_labels, site)();
    store_where(is_clique, tile.at(job.labels, site), draw_label(job.mixture, window, words));
  });
}

}  // namespace heatbath::HB_LANES
