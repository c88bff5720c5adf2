#pragma once

// The kernel of an ensemble. cmake/densities.cmake compiles it for each model.

#include "kernels/cuda/block_team.cuh"
#include "kernels/updates/chains.hpp"

namespace heatbath::HB_LANES {

template <class Model>
__global__ void __launch_bounds__(UsualBlock::kThreads, 1)
    chain_kernel(const __grid_constant__ StepChains job, const __grid_constant__ Model model) {
  work(job, model, static_cast<int>(blockIdx.x), UsualBlock{});
}

#ifdef __CUDACC__
template <class Model>
void step_chains(const StepChains& job, const void* model, void* stream) {
  chain_kernel<<<job.tiles(), UsualBlock::kThreads, 0, static_cast<cudaStream_t>(stream)>>>(
      job, *static_cast<const Model*>(model));
}
#endif

}  // namespace heatbath::HB_LANES
