#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <limits>

#include "kernels/backend.hpp"

namespace heatbath::bench {

using Work = std::function<void()>;

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double best_seconds(const Work& work, int repeats) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < repeats; ++i) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, seconds_since(start));
  }
  return best;
}

/// Launches are timed back to back as in a run, and enough of them to dwarf the final wait.
/// Finding how many that is also warms the device up.
inline double best_nanoseconds(Backend& backend, const Work& launch, int repeats) {
  constexpr double kLeastSeconds = 0.1;
  int launches = 1;
  const Work burst = [&] {
    for (int i = 0; i < launches; ++i) launch();
    backend.wait();
  };
  burst();  // The first launch of a kernel also loads it.
  while (best_seconds(burst, 1) < kLeastSeconds) launches *= 2;
  return 1e9 * best_seconds(burst, repeats) / launches;
}

}  // namespace heatbath::bench
