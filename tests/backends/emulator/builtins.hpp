#pragma once

// The words of CUDA C++ that the kernel uses, for a host compiler. Include this last but for the
// kernel, since the standard library has uses of its own for such names.

#include <cstdint>
#include <utility>

#include "tests/backends/emulator/gpu.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's

namespace heatbath::emulator {
struct Index {
  unsigned x;
};
}  // namespace heatbath::emulator

#define threadIdx (heatbath::emulator::Index{heatbath::emulator::Gpu::running().thread_index()})
#define blockIdx (heatbath::emulator::Index{heatbath::emulator::Gpu::running().block_index()})

#define __global__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)

// A static variable could be neither poisoned nor fenced. The kernel declares shared memory in one
// place, as `__shared__ T shared; return shared;`, so this returns the emulator's T just before.
#define __shared__                                       \
  return heatbath::emulator::Gpu::running().shared<T>(); \
  static

inline void __syncthreads() { heatbath::emulator::Gpu::running().sync_threads(); }

inline std::uint64_t __shfl_down_sync(std::uint32_t mask, std::uint64_t value, unsigned distance) {
  return heatbath::emulator::Gpu::running().shuffle_down(mask, value, distance);
}

/// Fibers take turns only at barriers and shuffles, so a plain sum is atomic.
inline unsigned long long atomicAdd(unsigned long long* sum, unsigned long long value) {
  return std::exchange(*sum, *sum + value);
}

// NOLINTEND(readability-identifier-naming)
