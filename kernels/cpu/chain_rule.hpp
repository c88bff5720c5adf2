#pragma once

// cmake/densities.cmake compiles this for each model and instruction set.

#include "kernels/cpu/vector_team.hpp"
#include "kernels/updates/chains.hpp"

namespace heatbath::HB_LANES {

template <class Model>
[[gnu::flatten]] void step_chains(const StepChains& job, const void* model, int tile) {
  work(job, *static_cast<const Model*>(model), tile, VectorTeam(nullptr));
}

}  // namespace heatbath::HB_LANES
