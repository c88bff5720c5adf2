#pragma once

// The CUDA kernel of every Job, and the shape of its launch. The tests also compile this file for a
// CPU.

#include "kernels/cuda/block_team.cuh"
#include "kernels/jobs/jobs.hpp"
#include "kernels/updates/updates.hpp"

namespace heatbath::HB_LANES {

/// How many blocks must fit a multiprocessor, which caps a thread's registers: at 128 for four.
template <class AnyJob>
inline constexpr int kResidentBlocks = 4;
template <>
inline constexpr int kResidentBlocks<DrawLabels> = 3;
template <>
inline constexpr int kResidentBlocks<DrawColourLabels> = 2;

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
