#pragma once

#include <cstdint>

#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

inline constexpr int kWarpSize = 32;
inline constexpr int kBlockThreads = 128;

class BlockTeam {
 public:
  static constexpr bool kHasRoom = false;
  static constexpr bool kTakesTurns = false;

  template <class Body>
  HB_INLINE void for_each(int count, const Body& body) const {
    // A thread's index is below the block's size, so this loop folds away for a count of that size.
#pragma unroll 1
    for (int first = 0; first < count; first += kBlockThreads) {
      const int i = first + static_cast<int>(threadIdx.x % kBlockThreads);
      if (i < count) body(i);
    }
  }

  HB_INLINE void sync() const { __syncthreads(); }

  template <class T>
  [[nodiscard]] HB_INLINE T& scratch() const {
    __shared__ T shared;
    return shared;
  }

  HB_INLINE static void add(std::uint64_t& sum, Tally tally) {
    using Word = unsigned long long;  // The type that CUDA's 64-bit intrinsics take.
    Word warp_total = tally;
    HB_UNROLL
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
      warp_total += __shfl_down_sync(0xFFFFFFFF, warp_total, distance);
    }
    if (threadIdx.x % kWarpSize == 0) atomicAdd(reinterpret_cast<Word*>(&sum), warp_total);
  }
};

}  // namespace heatbath::HB_LANES
