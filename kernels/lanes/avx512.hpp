#pragma once

// GCC 12 warns of the undefined operand that its own AVX-512 intrinsics pass on purpose.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#define HB_LANE_COUNT 16
#include "kernels/lanes/vector.hpp"

namespace heatbath::HB_LANES {

HB_INLINE bool any(Mask mask) { return _mm512_movepi32_mask(__m512i(mask)) != 0; }

template <class Value, class Lanes>
HB_INLINE void store_where(Mask mask, Value* to, Lanes x) {
  _mm512_mask_storeu_epi32(to, _mm512_movepi32_mask(__m512i(mask)), __m512i(x));
}

HB_INLINE Float fused_multiply_add(Float a, Float b, Float c) { return _mm512_fmadd_ps(a, b, c); }
HB_INLINE Float sqrt(Float x) { return _mm512_sqrt_ps(x); }

HB_INLINE Bits exchange_lanes(Bits x) { return x; }
HB_INLINE std::array<Bits, 2> multiply_wide(Bits a, std::uint32_t b) {
  const __m512i factor = _mm512_set1_epi64(b);
  const __m512i even = _mm512_mul_epu32(__m512i(a), factor);
  const __m512i odd = _mm512_mul_epu32(_mm512_srli_epi64(__m512i(a), 32), factor);
  return {Bits(_mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CDAB)),
          Bits(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB))};
}

HB_INLINE Double fused_multiply_add(Double a, Double b, Double c) {
  return _mm512_fmadd_pd(a, b, c);
}
HB_INLINE Double sqrt(Double x) { return _mm512_sqrt_pd(x); }
HB_INLINE void to_doubles(Float x, Double* to) {
  to[0] = _mm512_cvtps_pd(_mm512_castps512_ps256(x));
  to[1] = _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1));
}

HB_INLINE Bits ones_in_bytes(Bits x) {
  const auto ones =
      _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return Bits(_mm512_shuffle_epi8(ones, __m512i(x & 0x0F0F0F0F))) +
         Bits(_mm512_shuffle_epi8(ones, __m512i(x >> 4 & 0x0F0F0F0F)));
}

HB_INLINE Float one_of_eight(const float* table, Bits index) {
  return _mm512_permutexvar_ps(__m512i(index), _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
}
HB_INLINE Bits one_of_eight(const std::uint32_t* table, Bits index) {
  const __m256i words = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(table));
  return Bits(_mm512_permutexvar_epi32(__m512i(index), _mm512_broadcast_i32x8(words)));
}
HB_INLINE Bits one_of_32(const std::uint32_t* table, Bits index) {
  return __builtin_bit_cast(Bits, _mm512_permutex2var_epi32(__m512i(load(table)), __m512i(index),
                                                            __m512i(load(table + kLanes))));
}

/// One entry of all 32 matrices fills two registers, and a permutation picks from them.
HB_INLINE std::array<Float, 4> look_up(const MatrixTable& table, const std::uint32_t* matrices,
                                       int row, int column) {
  std::array<Float, 4> entries;
  HB_UNROLL
  for (int i = 0; i < 4; ++i) {
    const float* entry = table.entry(row, column + i);
    entries[i] = _mm512_permutex2var_ps(load(entry), __m512i(load(matrices)), load(entry + kLanes));
  }
  return entries;
}

}  // namespace heatbath::HB_LANES
