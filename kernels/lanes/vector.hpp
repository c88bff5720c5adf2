#pragma once

// What every CPU vector of HB_LANE_COUNT lanes shares, in GCC's vector extensions.

#include <array>
#include <cstdint>

#include "kernels/jobs/matrix_table.hpp"
#include "kernels/portable.hpp"

namespace heatbath::HB_LANES {

inline constexpr int kLanes = HB_LANE_COUNT;
using Float = float __attribute__((vector_size(4 * kLanes)));
using Int = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * kLanes)));
using Mask = Int;

inline constexpr int kDoubleLanes = kLanes / 2;
using Double = double __attribute__((vector_size(4 * kLanes)));
using DoubleMask = decltype(Double{} < 0);
using DoubleBits = std::uint64_t __attribute__((vector_size(4 * kLanes)));

/// Two neighbouring lanes share a sum.
using Tally = std::uint64_t __attribute__((vector_size(4 * kLanes)));
HB_INLINE Tally widen(Bits x) {
  const auto pairs = __builtin_bit_cast(Tally, x);
  return (pairs & 0xFFFFFFFF) + (pairs >> 32);
}
HB_INLINE std::uint64_t total(const Tally& tally) {
  std::uint64_t sum = 0;
  for (int pair = 0; pair < kLanes / 2; ++pair) sum += tally[pair];
  return sum;
}

HB_INLINE float first_lane(Float x) { return x[0]; }
HB_INLINE Float to_float(Int x) { return __builtin_convertvector(x, Float); }
HB_INLINE Int to_int(Float x) { return __builtin_convertvector(x, Int); }

// A vector of T aliases T and nothing else, so a store of floats leaves pointers in registers.
using UnalignedFloat [[gnu::aligned(4)]] = Float;
using UnalignedBits [[gnu::aligned(4)]] = Bits;
HB_INLINE Float load(const float* from) { return *reinterpret_cast<const UnalignedFloat*>(from); }
HB_INLINE Bits load(const std::uint32_t* from) {
  return *reinterpret_cast<const UnalignedBits*>(from);
}
HB_INLINE void store(float* to, Float x) { *reinterpret_cast<UnalignedFloat*>(to) = x; }
HB_INLINE void store(std::uint32_t* to, Bits x) { *reinterpret_cast<UnalignedBits*>(to) = x; }

HB_INLINE Float gather(const float* from, Int index) {
  Float values{};
  HB_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = from[index[lane]];
  return values;
}

HB_INLINE Int lane_index() {
  Int index{};
  HB_UNROLL
  for (int lane = 0; lane < kLanes; ++lane) index[lane] = lane;
  return index;
}

HB_INLINE Bits rotate_down(Bits x, std::uint32_t places) {
  const Bits each = places - Bits{};
  return x >> each | x << (-each & 31);
}

using Bytes = std::uint8_t __attribute__((vector_size(4 * kLanes)));
HB_INLINE Bits equal_bytes(Bits a, Bits b) { return Bits(Bytes(a) == Bytes(b)); }
HB_INLINE Bits bytes_with_a_bit(Bits x) { return ~equal_bytes(x, Bits{}); }

// A true comparison is -1 in a vector, but AVX-512 holds it as one bit, which masks an addition.
HB_INLINE Bits count_equal_bytes(Bits counts, Bits a, Bits b) {
  if constexpr (kLanes < 16) return Bits(Bytes(counts) - Bytes(equal_bytes(a, b)));
  return Bits(Bytes(a) == Bytes(b) ? Bytes(counts) + 1 : Bytes(counts));
}
template <class AnyMask, class Counts>
HB_INLINE Counts count_if(AnyMask mask, Counts count) {
  if constexpr (kLanes < 16) return count - Counts(mask);
  return mask ? count + 1 : count;
}

}  // namespace heatbath::HB_LANES
