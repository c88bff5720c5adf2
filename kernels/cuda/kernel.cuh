#pragma once

// The CUDA kernel of every Job, and the shape of its launch. The tests also compile this file for a
// CPU.

#include "kernels/cuda/block_team.cuh"
#include "kernels/jobs/jobs.hpp"
#include "kernels/updates/updates.hpp"

namespace heatbath::HB_LANES {

struct LaunchShape {
  unsigned blocks;
  unsigned threads;
  std::size_t shared_bytes;
};

/// How many blocks must fit a multiprocessor, which caps a thread's registers: at 128 for four.
template <class AnyJob>
inline constexpr int kResidentBlocks = 4;
template <>
inline constexpr int kResidentBlocks<DrawLabels> = 3;
template <>
inline constexpr int kResidentBlocks<DrawColourLabels> = 2;
template <>
inline constexpr int kResidentBlocks<DrawBlocks> = 6;

/// A block works one tile. The Metropolis-Hastings chains have the first blocks, and so warps of
/// their own, which start at once and run while the other warps sweep.
template <class AnyJob, class Block = UsualBlock>
__global__ void __launch_bounds__(Block::kThreads,
                                  Block::kAskedBytes > 0 ? 1 : kResidentBlocks<AnyJob>)
    sweep_kernel(const __grid_constant__ AnyJob job,
                 const __grid_constant__ ParameterChains riders) {
#if __CUDA_ARCH__ >= 900
  // The next launch may set its blocks up meanwhile; they wait here until this one has ended.
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  const auto block = static_cast<int>(blockIdx.x);
  if (block < riders.count) {
    work(riders, block, Block{});
  } else {
    work(job, block - riders.count, Block{});
  }
}

/// Calls `gpu.launch(kernel, shape, arguments...)` for the job, unless there is no work.
/// `gpu.room()` is the most shared memory that a block can have.
template <class Gpu>
void dispatch(const Job& job, const ParameterChains& riders, Gpu& gpu) {
  const auto launch = [&]<class AnyJob, class Block>(const AnyJob& any, Block /*block*/) {
    const auto blocks = static_cast<unsigned>(riders.tiles() + any.tiles());
    if (blocks == 0) return;
    gpu.launch(&sweep_kernel<AnyJob, Block>, {blocks, Block::kThreads, Block::kAskedBytes}, any,
               riders);
  };
  const auto* pixels = std::get_if<DrawPixels>(&job);
  if (pixels != nullptr && gpu.room() >= LargeBlock::kRoom) return launch(*pixels, LargeBlock{});
  std::visit([&](const auto& any) { launch(any, UsualBlock{}); }, job);
}

}  // namespace heatbath::HB_LANES
