#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "heatbath/run.hpp"

namespace heatbath::bench {

/// The bare work that sets a device's ceilings. It has ended after the back end's wait().
class Probe {
 public:
  virtual ~Probe() = default;

  /// Of the last level.
  [[nodiscard]] virtual std::size_t cache_bytes() const = 0;

  /// Computes blocks of Philox4x32-10, and returns how many.
  virtual double draw_blocks() = 0;

  /// Reads a multiple of 2^20 words of the back end's memory.
  virtual void stream(std::span<const std::uint32_t> words) = 0;
};

/// With the instruction set and the threads that `run` asks for.
std::unique_ptr<Probe> make_cpu_probe(const RunOptions& run);

}  // namespace heatbath::bench
