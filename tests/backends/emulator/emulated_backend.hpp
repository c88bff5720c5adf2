#pragma once

#include <memory>

#include "kernels/backend.hpp"
#include "tests/backends/emulator/gpu.hpp"

namespace heatbath::emulator {

/// A back end that runs the real CUDA kernel, with its real launch geometry, on an emulated GPU.
std::unique_ptr<Backend> make_backend(Order order);

}  // namespace heatbath::emulator
