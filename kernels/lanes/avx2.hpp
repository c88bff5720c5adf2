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

HB_INLINE std::array<Bits, 2> multiply_wide(Bits a, std::uint32_t b) {
  const __m256i factor = _mm256_set1_epi64x(b);
  const auto first = Float(_mm256_mul_epu32(_mm256_unpacklo_epi32(__m256i(a), __m256i(a)), factor));
  const auto last = Float(_mm256_mul_epu32(_mm256_unpackhi_epi32(__m256i(a), __m256i(a)), factor));
  return {Bits(_mm256_shuffle_ps(first, last, 0x88)), Bits(_mm256_shuffle_ps(first, last, 0xDD))};
}

HB_INLINE Float one_of_eight(const float* table, Bits index) {
  return _mm256_permutevar8x32_ps(load(table), __m256i(index));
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
