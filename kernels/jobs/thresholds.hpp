#pragma once

#include <array>
#include <cstdint>

#include "kernels/portable.hpp"

namespace heatbath {

/// The probabilities of some classes of sites as 32-bit fractions, spread out so that word [c][p]
/// is all ones if bit p of class c, counted from the top, is set.
struct alignas(16) Thresholds {
  static constexpr int kClasses = 13;
  static constexpr int kPlanes = 32;

  std::array<std::array<std::uint32_t, kPlanes>, kClasses> planes;

  template <class Word>
  HB_SHARED_INLINE static Word plane_of(Word fraction, Word plane) {
    return Word{} - (fraction << plane >> 31);
  }
};

}  // namespace heatbath
