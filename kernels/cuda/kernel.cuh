#pragma once

// The one CUDA kernel, and the shape of its launch. The tests also compile this file for a CPU.

#include <cstdint>

#include "kernels/jobs/jobs.hpp"
#include "kernels/updates/updates.hpp"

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

/// How many blocks must fit a multiprocessor, which caps a thread's registers: at 128 for four.
template <class AnyJob>
inline constexpr int kResidentBlocks = 4;

/// A block works one tile. The Metropolis-Hastings chains have the first blocks, and so warps of
/// their own, which start at once and run while the other warps sweep.
template <class AnyJob>
__global__ void __launch_bounds__(kBlockThreads, kResidentBlocks<AnyJob>)
    sweep_kernel(const __grid_constant__ AnyJob job,
                 const __grid_constant__ ParameterChains riders) {
  const auto block = static_cast<int>(blockIdx.x);
  if (block < riders.count) {
    work(riders, block, BlockTeam{});
  } else {
    work(job, block - riders.count, BlockTeam{});
  }
}

/// Calls `launch(kernel, blocks, threads, arguments...)` for the job, unless there is no work.
template <class Launch>
void dispatch(const Job& job, const ParameterChains& riders, const Launch& launch) {
  std::visit(
      [&]<class AnyJob>(const AnyJob& any) {
        const auto blocks = static_cast<unsigned>(riders.tiles() + any.tiles());
        if (blocks > 0) launch(&sweep_kernel<AnyJob>, blocks, kBlockThreads, any, riders);
      },
      job);
}

}  // namespace heatbath::HB_LANES
