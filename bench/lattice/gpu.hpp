#pragma once

// The yardsticks of a GPU. They are defined only where HEATBATH_HAS_CUDA is.

#include <cstdint>
#include <memory>

#include "bench/lattice/plain_ising.hpp"
#include "bench/lattice/probe.hpp"
#include "kernels/backend.hpp"

namespace heatbath::bench {

std::unique_ptr<Probe> make_gpu_probe(Backend& gpu);

/// A periodic square lattice with a byte a spin, a thread a site and a draw from cuRAND for each.
class PlainGpuIsing {
 public:
  /// `side` is a multiple of 128, below 2^16.
  PlainGpuIsing(Backend& gpu, int side, double beta);

  void sweep();

  [[nodiscard]] double magnetization() const { return mean_spin(spins_.read()); }

 private:
  int side_;
  Buffer<std::uint32_t> thresholds_;
  Buffer<std::uint8_t> spins_;  ///< [colour][row][column / 2]
  std::uint32_t sweeps_ = 0;
};

}  // namespace heatbath::bench
