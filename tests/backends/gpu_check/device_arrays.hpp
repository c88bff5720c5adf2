#pragma once

#include "heatbath/run.hpp"

namespace heatbath {

/// A CUDA stream that no other waits for.
void* new_stream();

/// Denoises between buffers on the GPU, and anneals costs that are there, on the options' stream.
bool device_arrays_give_the_hosts_bytes(const RunOptions& run);

}  // namespace heatbath
