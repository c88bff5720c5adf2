#pragma once

// One lane: a CUDA thread, or a CPU with no vector unit that we know.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "kernels/jobs/matrix_table.hpp"
#include "kernels/portable.hpp"

namespace heatbath::HB_LANES {

inline constexpr int kLanes = 1;
using Float = float;
using Int = std::int32_t;
using Bits = std::uint32_t;
using Mask = bool;

/// A 64-bit sum for each lane.
using Tally = std::uint64_t;
HB_INLINE Tally widen(Bits x) { return x; }
HB_INLINE std::uint64_t total(const Tally& tally) { return tally; }

HB_INLINE Int lane_index() { return 0; }
HB_INLINE float first_lane(Float x) { return x; }
HB_INLINE Float to_float(Int x) { return static_cast<Float>(x); }
/// Rounds towards zero. The result must fit.
HB_INLINE Int to_int(Float x) { return static_cast<Int>(x); }

/// As many doubles as fit a vector, and their comparisons and bits.
inline constexpr int kDoubleLanes = 1;
using Double = double;
using DoubleMask = bool;
using DoubleBits = std::uint64_t;

/// A Float's lanes, in as many Doubles as they take.
HB_INLINE void to_doubles(Float x, Double* to) { *to = x; }
HB_INLINE Double fused_multiply_add(Double a, Double b, Double c) { return ::fma(a, b, c); }
HB_INLINE Double sqrt(Double x) { return ::sqrt(x); }

/// Consecutive values, at any alignment.
HB_INLINE Float load(const float* from) { return *from; }
HB_INLINE Bits load(const std::uint32_t* from) { return *from; }
HB_INLINE void store(float* to, Float x) { *to = x; }
HB_INLINE void store(std::uint32_t* to, Bits x) { *to = x; }

/// Writes the lanes of `mask`, and does not touch the memory of the others.
HB_INLINE void store_where(Mask mask, float* to, Float x) {
  if (mask) *to = x;
}
HB_INLINE void store_where(Mask mask, std::uint32_t* to, Bits x) {
  if (mask) *to = x;
}

/// from[index], lane by lane.
HB_INLINE Float gather(const float* from, Int index) { return from[index]; }

/// Whether any lane is set. It may only be used to skip work that would change nothing.
HB_INLINE bool any(Mask mask) { return mask; }

/// `count` plus 1 in the lanes of the mask.
template <class Counts>
HB_INLINE Counts count_if(Mask mask, Counts count) {
  return mask ? count + 1 : count;
}

HB_INLINE Float fused_multiply_add(Float a, Float b, Float c) { return fmaf(a, b, c); }
HB_INLINE Float sqrt(Float x) { return sqrtf(x); }

/// Counts whose sum_of_bytes() is the number of ones. Up to seven such may be added first.
HB_INLINE Bits ones_in_bytes(Bits x) {
#ifdef __CUDA_ARCH__
  return __popc(x);
#else
  return std::popcount(x);
#endif
}

/// `places` is below 32.
HB_INLINE Bits rotate_down(Bits x, std::uint32_t places) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(x, x, places);
#else
  return std::rotr(x, static_cast<int>(places));
#endif
}

/// `counts` plus 1 in each byte in which a and b are equal. No byte may pass 255.
HB_INLINE Bits count_equal_bytes(Bits counts, Bits a, Bits b) {
  constexpr Bits kLowBits = 0x7F * kEachByte;
  return counts + (~((((a ^ b) & kLowBits) + kLowBits) | (a ^ b) | kLowBits) >> 7);
}

/// All ones in each byte in which a and b are equal.
HB_INLINE Bits equal_bytes(Bits a, Bits b) { return count_equal_bytes(0, a, b) * 255; }

/// All ones in each byte that is not 0. No byte may have more than one bit set.
HB_INLINE Bits bytes_with_a_bit(Bits x) {
  const Bits top_bits = x + 0x7F * kEachByte;
#ifdef __CUDA_ARCH__
  Bits spread;
  asm("prmt.b32 %0, %1, 0, 0xBA98;" : "=r"(spread) : "r"(top_bits));
  return spread;
#else
  return (top_bits >> 7 & kEachByte) * 255;
#endif
}

/// table[index % 8]. All eight may be read.
HB_INLINE Float one_of_eight(const float* table, Bits index) { return table[index % 8]; }
HB_INLINE Bits one_of_eight(const std::uint32_t* table, Bits index) { return table[index % 8]; }

/// table[index % 32], likewise.
HB_INLINE Bits one_of_32(const std::uint32_t* table, Bits index) { return table[index % 32]; }

/// A fixed exchange of some lanes, which undoes itself.
HB_INLINE Bits exchange_lanes(Bits x) { return x; }

/// The low word of a b, and exchange_lanes() of the high word.
HB_INLINE std::array<Bits, 2> multiply_wide(Bits a, std::uint32_t b) {
  const std::uint64_t product = std::uint64_t{a} * b;
  return {static_cast<Bits>(product), static_cast<Bits>(product >> 32)};
}

/// Entries `column` to `column + 3` of one row of the matrix that each lane names in the low bits
/// of `matrices[lane]`.
HB_INLINE std::array<Float, 4> look_up(const MatrixTable& table, const std::uint32_t* matrices,
                                       int row, int column) {
  // A warp's 32 choices of one entry lie in one cache line.
  const float* first = held(table.entry(0, 0) + (*matrices & MatrixTable::kIndexMask));
  std::array<Float, 4> entries;
  HB_UNROLL
  for (int i = 0; i < 4; ++i) entries[i] = first[table.entry(row, column + i) - table.entry(0, 0)];
  return entries;
}

}  // namespace heatbath::HB_LANES
