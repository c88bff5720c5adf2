#pragma once

#include <cstdint>

#include "heatbath/run.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {

/// An Effort with nothing left open.
struct Plan {
  static constexpr int kMaxChains = 1 << 16;
  static constexpr int kMaxSweeps = 1 << 24;

  int chains;
  int warmup;
  int sweeps;

  /// This plan with what `effort` sets. Throws InputError for a value out of range.
  [[nodiscard]] Plan with(const Effort& effort, int most_sweeps = kMaxSweeps) const {
    return {in_range("chains", effort.chains.value_or(chains), 1, kMaxChains),
            in_range("warmup", effort.warmup.value_or(warmup), 0, most_sweeps),
            in_range("sweeps", effort.sweeps.value_or(sweeps), 1, most_sweeps)};
  }

  [[nodiscard]] double all_sweeps() const { return 1.0 * warmup + sweeps; }
  [[nodiscard]] double updates(std::int64_t sites) const {
    return static_cast<double>(sites) * chains * all_sweeps();
  }
};

}  // namespace heatbath
