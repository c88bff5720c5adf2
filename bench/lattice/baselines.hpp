#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/lattice/workloads.hpp"
#include "kernels/backend.hpp"

namespace heatbath::bench {

/// A sampler's estimate of a known value.
struct Evidence {
  double exact;
  double estimate;
  double error;  ///< One standard error.

  /// Within 5 errors, which must be small enough for that to mean something.
  [[nodiscard]] bool agrees() const;
};

/// A sampler as one would write it without this library. On a CPU it has one thread.
struct Baseline {
  std::string name;
  Family family;
  int side;  ///< Of the square lattice that is timed.
  std::function<double(Backend&, int repeats)> updates_per_ns;
  std::function<Evidence(Backend&)> evidence;
  std::optional<std::string> simd;  ///< The one instruction set that it stands beside, if not all.
};

/// Those for the back end's kind of device. A workload is held against the last that suits it.
std::vector<Baseline> baselines(const Backend& backend);

}  // namespace heatbath::bench
