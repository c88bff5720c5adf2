#pragma once

// The terms of a clique's potential, and draws among them.

#include <array>

#include "kernels/jobs/cliques.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

using Window = std::array<Float, clique::kPixels>;
using PerOrbit = std::array<Float, clique::kOrbits>;
using PerMirror = std::array<Float, clique::kMirrors>;
using PerComponent = std::array<Float, clique::kComponents>;
using PerScale = std::array<Float, clique::kScales>;

/// The coefficients of the window whose top left pixel is at the site.
HB_INLINE Window coefficients_at(const float* pixels, const GridTile& tile, TileSite site) {
  Window window;
  HB_UNROLL
  for (int p = 0; p < clique::kPixels; ++p) {
    window[p] = load(tile.at(pixels, site.moved(p / clique::kSide, p % clique::kSide)));
  }
  return clique::transform(window);
}

/// For each orbit, one parity's part of log2 of the exponential at the lowest scale. A mirror
/// changes the sign of a product according to its parity alone, so four parts serve four mirrors.
template <int Parity, class... Windows>
HB_INLINE PerOrbit exponent_part(const clique::Forms& forms, const Windows&... coefficients) {
  constexpr int kEnd = clique::first_product(Parity + 1);
  PerOrbit sums{};
  HB_UNROLL_ON_GPU
  for (int p = clique::first_product(Parity); p < kEnd; ++p) {
    const auto& factors = clique::kProductFactors[p];
    const Float product = ((coefficients[factors[0]] * coefficients[factors[1]]) + ...);
    const std::array weights{splat_four(forms[p].data()), splat_four(&forms[p][4])};
    HB_UNROLL
    for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
      sums[orbit] = fma(weights[orbit / 4][orbit % 4], product, sums[orbit]);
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

/// Log2 of each component's exponential at the lowest scale, summed over the windows.
template <class... Windows>
HB_INLINE PerComponent exponents_of(const clique::Forms& forms, const Windows&... coefficients) {
  // Only pixels far outside 0 to 255 come near this; it keeps the total weight above the floor.
  constexpr float kLeastExponent = -50;
  const std::array parts = {
      exponent_part<0>(forms, coefficients...), exponent_part<1>(forms, coefficients...),
      exponent_part<2>(forms, coefficients...), exponent_part<3>(forms, coefficients...)};
  PerComponent exponents;
  HB_UNROLL
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const PerMirror sums =
        mirrored_sums(parts[0][orbit], parts[1][orbit], parts[2][orbit], parts[3][orbit]);
    HB_UNROLL
    for (int m = 0; m < clique::kMirrors; ++m) {
      exponents[orbit * clique::kMirrors + m] = max(sums[m], kLeastExponent);
    }
  }
  return exponents;
}

/// Turns the exponential of one scale into that of the next, whose lambda is four times as large.
/// The floor keeps clear of subnormal numbers, which are slow. Seven steps leave an error of 1e-3.
HB_INLINE Float next_scale(Float exponential) {
  constexpr float kFloor = 1e-30F;
  const Float square = fma(exponential, exponential, kFloor);
  return fma(square, square, kFloor);
}

/// A component with its scales summed out. `weight(orbit, scale)` multiplies a term, and
/// `factor(component)` all the terms of a component.
template <class Weight, class Factor>
HB_INLINE Bits draw_component(const PerComponent& exponents, const Weight& weight,
                              const Factor& factor, Bits bits) {
  PerComponent running;
  Float sum{};
  HB_UNROLL_ON_GPU
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const int first = orbit * clique::kMirrors;
    PerMirror exponential;
    PerMirror terms{};
    HB_UNROLL
    for (int scale = 0; scale < clique::kScales; ++scale) {
      const auto shared = weight(orbit, scale);
      HB_UNROLL
      for (int m = 0; m < clique::kMirrors; ++m) {
        exponential[m] = scale == 0 ? exp2(exponents[first + m]) : next_scale(exponential[m]);
        terms[m] = fma(shared, exponential[m], terms[m]);
      }
    }
    HB_UNROLL
    for (int m = 0; m < clique::kMirrors; ++m) {
      running[first + m] = sum = fma(terms[m], factor(first + m), sum);
    }
  }
  return categorical(running, bits);
}

/// A scale, given the component and so its exponent. `weight(scale)` multiplies a term.
template <class Weight>
HB_INLINE Bits draw_scale(Float exponent, const Weight& weight, Bits bits) {
  Float exponential = exp2(exponent);
  PerScale running;
  Float sum{};
  HB_UNROLL
  for (int scale = 0; scale < clique::kScales; ++scale) {
    running[scale] = sum = fma(weight(scale), exponential, sum);
    exponential = next_scale(exponential);
  }
  return categorical(running, bits);
}

}  // namespace heatbath::HB_LANES
