#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

inline constexpr int kWarpSize = 32;
inline constexpr std::size_t kStaticRoom = 48 << 10;

template <int Threads, std::size_t Room>
class BlockTeam {
 public:
  static constexpr int kThreads = Threads;
  static constexpr std::size_t kRoom = Room;
  static constexpr bool kTakesTurns = false;

  /// More shared memory than every GPU has must be asked for in the launch.
  static constexpr std::size_t kAskedBytes = Room > kStaticRoom ? Room : 0;

  template <class Body>
  HB_INLINE void for_each(int count, const Body& body) const {
    // A thread's index is below the block's size, so this loop folds away for a count of that size.
#pragma unroll 1
    for (int first = 0; first < count; first += kThreads) {
      const int i = first + static_cast<int>(threadIdx.x % kThreads);
      if (i < count) body(i);
    }
  }

  HB_INLINE void sync() const { __syncthreads(); }

  template <class T>
  [[nodiscard]] HB_INLINE T& scratch() const {
    static_assert(sizeof(T) <= kRoom);
    __shared__ T shared;
    return shared;
  }

#ifdef __CUDACC__
  template <class T>
  [[nodiscard]] HB_INLINE T& scratch() const requires(kAskedBytes > 0) {
    static_assert(sizeof(T) <= kRoom);
    extern __shared__ __align__(16) std::byte asked_for[];
    return *reinterpret_cast<T*>(asked_for);
  }
#endif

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

using UsualBlock = BlockTeam<128, kStaticRoom>;

/// The whole multiprocessor of an H100 or a B200.
using LargeBlock = BlockTeam<512, 227 << 10>;

}  // namespace heatbath::HB_LANES
