#pragma once

// The lane types: `Float`, `Int` and `Bits` hold one value in a CUDA thread and a vector of
// `kLanes` values on a CPU. They take C++'s operators, and `mask ? a : b` picks lane by lane.
//
// A translation unit names its instruction set in HB_LANES. That is also the namespace of all the
// code that is written over lanes, so no two instruction sets ever share a symbol. Each header
// below defines the few operations that plain C++ cannot say; scalar.hpp states their contracts.
#if defined(HB_LANES_AVX512)
#include "kernels/lanes/avx512.hpp"
#elif defined(HB_LANES_AVX2)
#include "kernels/lanes/avx2.hpp"
#elif defined(HB_LANES_NEON)
#include "kernels/lanes/neon.hpp"
#else
#include "kernels/lanes/scalar.hpp"
#endif

#include <array>
#include <cstdint>
#include <type_traits>

namespace heatbath::HB_LANES {

/// The same value in every lane; lanes pass through.
template <class Lanes, class Value>
HB_INLINE Lanes splat(Value value) {
  return value - Lanes{};
}

/// Four words or floats from a 16-byte boundary, each in every lane.
template <class Value, class Lanes = std::conditional_t<std::is_same_v<Value, float>, Float, Bits>>
HB_INLINE std::array<Lanes, 4> splat_four(const Value* values) {
#ifdef __CUDA_ARCH__
  using Four = std::conditional_t<std::is_same_v<Value, float>, float4, uint4>;
  const Four all = *reinterpret_cast<const Four*>(values);
  return {all.x, all.y, all.z, all.w};
#else
  return {splat<Lanes>(values[0]), splat<Lanes>(values[1]), splat<Lanes>(values[2]),
          splat<Lanes>(values[3])};
#endif
}

/// A GPU's thread stops at each branch or store until the loads before it are back. So it loads
/// early and with no tests, even what it may not need, where a CPU would rather skip the work.
inline constexpr bool kLoadsEarly = kLanes == 1;

/// Has a GPU bring the address into its nearest cache.
HB_INLINE void warm([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

template <class T>
concept Single = std::is_same_v<T, Float> || std::is_same_v<T, float> || std::is_same_v<T, int>;

/// a b + c with one rounding. Any argument may be a plain number.
template <Single A, Single B, Single C>
HB_INLINE Float fma(A a, B b, C c) {
  return fused_multiply_add(splat<Float>(a), splat<Float>(b), splat<Float>(c));
}

/// `b` is neither NaN nor, in min(), a zero of the other sign than `a`.
HB_INLINE Float min(Float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : splat<Float>(b);
#endif
}
HB_INLINE Float max(Float a, float b) { return a > b ? a : splat<Float>(b); }

HB_INLINE Bits as_bits(Float x) { return __builtin_bit_cast(Bits, x); }
HB_INLINE Bits as_bits(Int x) { return __builtin_bit_cast(Bits, x); }
HB_INLINE Int as_int(Bits x) { return __builtin_bit_cast(Int, x); }
HB_INLINE Float as_float(Bits x) { return __builtin_bit_cast(Float, x); }

HB_INLINE Float abs(Float x) {
#ifdef __CUDA_ARCH__
  return fabsf(x);
#else
  return as_float(as_bits(x) & 0x7FFFFFFF);
#endif
}

HB_INLINE Mask is_finite(Float x) { return x - x == 0; }

/// The sum must be below 256.
HB_INLINE Bits sum_of_bytes(Bits x) { return x * kEachByte >> 24; }
HB_INLINE Bits count_ones(Bits x) { return sum_of_bytes(ones_in_bytes(x)); }

/// x >= 0 as a whole number of units, up to 2^30. Sums of these do not depend on their order.
HB_INLINE Tally in_units(Float x, float unit) {
  return widen(as_bits(to_int(min(fma(x, 1 / unit, 0.5F), 0x1p30F))));
}

/// first, first + 1, and so on, across the lanes.
HB_INLINE Int count_from(int first) { return first + lane_index(); }
HB_INLINE Bits count_from(std::uint32_t first) { return first + as_bits(lane_index()); }

/// values[index], lane by lane, by a tree of selections. N is a power of two.
template <std::size_t N>
HB_INLINE Float pick(const std::array<Float, N>& values, Bits index) {
  if constexpr (N == 1) {
    return values[0];
  } else {
    const Mask upper = (index & std::uint32_t{N / 2}) != 0;
    std::array<Float, N / 2> half;
    HB_UNROLL
    for (std::size_t i = 0; i < N / 2; ++i) half[i] = upper ? values[i + N / 2] : values[i];
    return pick(half, index);
  }
}

}  // namespace heatbath::HB_LANES
