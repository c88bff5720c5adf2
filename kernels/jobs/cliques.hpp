#pragma once

#include <array>
#include <cstdint>

#include "kernels/portable.hpp"

// The shape of the prior on photographs. A clique's potential is the sum over components c and
// scales s of w[c][s] exp(-lambda[s] x' A[c] x / 2), with lambda[s] = kLowestScale 4^s.
namespace heatbath::clique {

inline constexpr int kSide = 4;
inline constexpr int kPixels = kSide * kSide;
inline constexpr int kReach = kSide - 1;  ///< The furthest neighbour along an axis.
inline constexpr int kScales = 8;
inline constexpr double kLowestScale = 2e-5;  ///< For pixels from 0 to 255.

/// Component 4 o + m is matrix o seen in mirror m, whose bits 0 and 1 flip columns and rows.
inline constexpr int kOrbits = 8;
inline constexpr int kMirrors = 4;
inline constexpr int kComponents = kOrbits * kMirrors;

/// A window's coefficients in an integer cosine transform: index 4 v + u has vertical frequency v
/// and horizontal frequency u. A mirror only changes the sign of the odd frequencies.
template <class T>
HB_SHARED_INLINE std::array<T, kPixels> transform(std::array<T, kPixels> window) {
  HB_UNROLL
  for (int pass = 0; pass < 2 * kSide; ++pass) {
    const int first = pass < kSide ? pass * kSide : pass - kSide;
    const int step = pass < kSide ? 1 : kSide;
    T& a = window[first];
    T& b = window[first + step];
    T& c = window[first + 2 * step];
    T& d = window[first + 3 * step];
    const T outer_sum = a + d;
    const T inner_sum = b + c;
    const T outer_difference = a - d;
    const T inner_difference = b - c;
    a = outer_sum + inner_sum;
    b = outer_difference + outer_difference + inner_difference;
    c = outer_sum - inner_sum;
    d = outer_difference - (inner_difference + inner_difference);
  }
  return window;
}

/// The mirror bits that change the sign of a coefficient.
HB_SHARED_INLINE constexpr int parity(int coefficient) {
  return (coefficient & 1) | (coefficient >> 1 & 2);
}

/// Coefficient 0, the window's mean, takes no part, which leaves this many products i <= j.
inline constexpr int kProducts = kPixels * (kPixels - 1) / 2;

/// Sorted by the mirror bits that change their sign, 36 products have none and 28 each of the rest.
HB_SHARED_INLINE constexpr int first_product(int parity) {
  return parity == 0 ? 0 : 8 + 28 * parity;
}
static_assert(first_product(kMirrors) == kProducts);

/// The two coefficients of each product, in that order.
HB_CONSTANT auto kProductFactors = [] {
  std::array<std::array<std::uint8_t, 2>, kProducts> factors{};
  std::array<int, kMirrors> counts{};
  for (std::uint8_t j = 1; j < kPixels; ++j) {
    for (std::uint8_t i = 1; i <= j; ++i) {
      const int both = parity(i) ^ parity(j);
      factors[first_product(both) + counts[both]++] = {i, j};
    }
  }
  return factors;
}();

/// Summed against the products of coefficients, gives log2 of the lowest scale's exponential.
using Forms = std::array<std::array<float, kOrbits>, kProducts>;

/// The order in which the kernels read the weights w.
template <class Whole>
HB_SHARED_INLINE Whole weight_place(Whole orbit, Whole scale) {
  return scale * kOrbits + orbit;
}
template <class Whole>
HB_SHARED_INLINE Whole colour_weight_place(Whole orbit, Whole luma_scale, Whole chroma_scale) {
  return weight_place(orbit, luma_scale) * kScales + chroma_scale;
}

/// A label is the float 4^s with the component in its low bits.
inline constexpr std::uint32_t kScaleMask = 0xFF800000;
inline constexpr std::uint32_t kFirstScale = 0x3F800000;
inline constexpr std::uint32_t kScaleStep = 0x01000000;

template <class Word>
HB_SHARED_INLINE Word label_of(Word component, Word scale) {
  return kFirstScale + scale * kScaleStep + component;
}
template <class Word>
HB_SHARED_INLINE Word scale_of(Word label) {
  return (label - kFirstScale) / kScaleStep;
}

}  // namespace heatbath::clique
