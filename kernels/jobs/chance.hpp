#pragma once

#include <array>
#include <cstdint>

#include "kernels/portable.hpp"

namespace heatbath {

/// A probability, laid out for draw_bits(). Digit d of its binary fraction is worth 2^-(d + 1).
struct alignas(16) Chance {
  static constexpr int kPlanes = 7;

  /// Word d < kPlanes is all ones if digit d differs from the one before. In each byte of the last
  /// word, bit j says whether digit kPlanes + j differs from digit kPlanes - 1.
  std::array<std::uint32_t, kPlanes + 1> changes;
  std::uint32_t fraction;

  HB_SHARED_INLINE static Chance of(std::uint32_t fraction) {
    const auto digit = [&](int d) { return d < 0 ? 0 : fraction >> (31 - d) & 1; };
    Chance chance{{}, fraction};
    for (int d = 0; d < kPlanes; ++d) chance.changes[d] = 0U - (digit(d) ^ digit(d - 1));
    for (int j = 0; j < 8; ++j) {
      chance.changes[kPlanes] |= (digit(kPlanes + j) ^ digit(kPlanes - 1)) * 0x01010101 << j;
    }
    return chance;
  }
};

}  // namespace heatbath
