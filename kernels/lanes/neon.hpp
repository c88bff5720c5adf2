#pragma once

#include <arm_neon.h>

#define HB_LANE_COUNT 4
#include "kernels/lanes/vector.hpp"

namespace heatbath::HB_LANES {

HB_INLINE bool any(Mask mask) { return vmaxvq_u32(Bits(mask)) != 0; }

template <class Value, class Lanes>
HB_INLINE void store_where(Mask mask, Value* to, Lanes x) {
  if (any(~mask)) {
    for (int lane = 0; lane < kLanes; ++lane) {
      if (mask[lane] != 0) to[lane] = x[lane];
    }
  } else {
    store(to, x);
  }
}

HB_INLINE Float fused_multiply_add(Float a, Float b, Float c) { return vfmaq_f32(c, a, b); }
HB_INLINE Float sqrt(Float x) { return vsqrtq_f32(x); }

HB_INLINE Bits exchange_lanes(Bits x) { return x; }
HB_INLINE std::array<Bits, 2> multiply_wide(Bits a, std::uint32_t b) {
  const auto first = Bits(vmull_n_u32(vget_low_u32(a), b));
  const auto last = Bits(vmull_high_n_u32(a, b));
  return {vuzp1q_u32(first, last), vuzp2q_u32(first, last)};
}

HB_INLINE Double fused_multiply_add(Double a, Double b, Double c) { return vfmaq_f64(c, a, b); }
HB_INLINE Double sqrt(Double x) { return vsqrtq_f64(x); }
HB_INLINE void to_doubles(Float x, Double* to) {
  to[0] = vcvt_f64_f32(vget_low_f32(x));
  to[1] = vcvt_high_f64_f32(x);
}

HB_INLINE Bits ones_in_bytes(Bits x) { return Bits(vcntq_u8(Bytes(x))); }

HB_INLINE Float one_of_eight(const float* table, Bits index) {
  const uint8x16x2_t bytes = vld1q_u8_x2(reinterpret_cast<const std::uint8_t*>(table));
  return Float(vqtbl2q_u8(bytes, Bytes((index & 7) * (4 * kEachByte) + 0x03020100)));
}
HB_INLINE Bits one_of_eight(const std::uint32_t* table, Bits index) {
  return Bits(one_of_eight(reinterpret_cast<const float*>(table), index));
}
HB_INLINE Bits one_of_32(const std::uint32_t* table, Bits index) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(table);
  const auto places = Bytes((index & 31) * (4 * kEachByte) + 0x03020100);
  return Bits(
      vqtbx4q_u8(vqtbl4q_u8(vld1q_u8_x4(bytes), places), vld1q_u8_x4(bytes + 64), places - 64));
}

/// Loads four entries for each lane and transposes them.
HB_INLINE std::array<Float, 4> look_up(const MatrixTable& table, const std::uint32_t* matrices,
                                       int row, int column) {
  std::array<Float, 4> lanes;
  HB_UNROLL
  for (int i = 0; i < 4; ++i) lanes[i] = load(table.row_of(matrices[i], row) + column);
  const float32x4x2_t even = vzipq_f32(lanes[0], lanes[2]);
  const float32x4x2_t odd = vzipq_f32(lanes[1], lanes[3]);
  return {vzip1q_f32(even.val[0], odd.val[0]), vzip2q_f32(even.val[0], odd.val[0]),
          vzip1q_f32(even.val[1], odd.val[1]), vzip2q_f32(even.val[1], odd.val[1])};
}

}  // namespace heatbath::HB_LANES
