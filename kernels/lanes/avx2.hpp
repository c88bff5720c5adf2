#pragma once

#include <immintrin.h>

#define HB_LANE_COUNT 8
#include "kernels/lanes/vector.hpp"

namespace heatbath::HB_LANES {

HB_INLINE bool any(Mask mask) { return _mm256_movemask_ps(Float(mask)) != 0; }

/// AVX2's own masked store takes some 20 cycles on AMD processors, and most masks are full.
template <class Value, class Lanes>
HB_INLINE void store_where(Mask mask, Value* to, Lanes x) {
  if (any(~mask)) {
    _mm256_maskstore_epi32(reinterpret_cast<int*>(to), __m256i(mask), __m256i(x));
  } else {
    store(to, x);
  }
}

HB_INLINE Float fused_multiply_add(Float a, Float b, Float c) { return _mm256_fmadd_ps(a, b, c); }
HB_INLINE Float sqrt(Float x) { return _mm256_sqrt_ps(x); }

/// Leaving the high words with the middle two of each four lanes exchanged saves a shuffle.
HB_INLINE Bits exchange_lanes(Bits x) { return Bits(_mm256_shuffle_epi32(__m256i(x), 0xD8)); }
HB_INLINE std::array<Bits, 2> multiply_wide(Bits a, std::uint32_t b) {
  const auto factor = __m256i(b - Bits{});
  const auto even = Float(_mm256_mul_epu32(__m256i(a), factor));
  const auto odd = Float(_mm256_mul_epu32(_mm256_srli_epi64(__m256i(a), 32), factor));
  return {Bits(_mm256_mullo_epi32(__m256i(a), factor)), Bits(_mm256_shuffle_ps(even, odd, 0xDD))};
}

HB_INLINE Double fused_multiply_add(Double a, Double b, Double c) {
  return _mm256_fmadd_pd(a, b, c);
}
HB_INLINE Double sqrt(Double x) { return _mm256_sqrt_pd(x); }
HB_INLINE void to_doubles(Float x, Double* to) {
  to[0] = _mm256_cvtps_pd(_mm256_castps256_ps128(x));
  to[1] = _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1));
}

HB_INLINE Bits ones_in_bytes(Bits x) {
  const auto ones =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return Bits(_mm256_shuffle_epi8(ones, __m256i(x & 0x0F0F0F0F))) +
         Bits(_mm256_shuffle_epi8(ones, __m256i(x >> 4 & 0x0F0F0F0F)));
}

HB_INLINE Float one_of_eight(const float* table, Bits index) {
  return _mm256_permutevar8x32_ps(load(table), __m256i(index));
}
HB_INLINE Bits one_of_eight(const std::uint32_t* table, Bits index) {
  return Bits(_mm256_permutevar8x32_epi32(__m256i(load(table)), __m256i(index)));
}
HB_INLINE Bits one_of_32(const std::uint32_t* table, Bits index) {
  const auto eighth = [&](int first) { return Float(one_of_eight(table + first, index)); };
  const auto odd = Float(index << 28);
  return Bits(_mm256_blendv_ps(_mm256_blendv_ps(eighth(0), eighth(8), odd),
                               _mm256_blendv_ps(eighth(16), eighth(24), odd), Float(index << 27)));
}

/// Loads four entries for each lane and transposes them, which is faster than a gather.
HB_INLINE std::array<Float, 4> look_up(const MatrixTable& table, const std::uint32_t* matrices,
                                       int row, int column) {
  std::array<Float, 4> lanes;
  HB_UNROLL
  for (int i = 0; i < 4; ++i) {
    lanes[i] = _mm256_loadu2_m128(table.row_of(matrices[i + 4], row) + column,
                                  table.row_of(matrices[i], row) + column);
  }
  const Float low01 = _mm256_unpacklo_ps(lanes[0], lanes[1]);
  const Float low23 = _mm256_unpacklo_ps(lanes[2], lanes[3]);
  const Float high01 = _mm256_unpackhi_ps(lanes[0], lanes[1]);
  const Float high23 = _mm256_unpackhi_ps(lanes[2], lanes[3]);
  return {_mm256_shuffle_ps(low01, low23, 0x44), _mm256_shuffle_ps(low01, low23, 0xEE),
          _mm256_shuffle_ps(high01, high23, 0x44), _mm256_shuffle_ps(high01, high23, 0xEE)};
}

}  // namespace heatbath::HB_LANES
