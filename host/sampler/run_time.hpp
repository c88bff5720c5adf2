#pragma once

#include <chrono>
#include <cmath>

#include "host/sampler/backend_choice.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {

/// The time since a run began, and its limit. The processes of a group share it, so each reading
/// is a call that they must all make.
class RunTime {
 public:
  /// Throws InputError for a bad time limit.
  explicit RunTime(const RunOptions& options) : options_(options) {
    if (options.time_limit) require_positive("the time limit", *options.time_limit);
  }

  [[nodiscard]] double seconds() const {
    const std::chrono::duration<double> own = std::chrono::steady_clock::now() - start_;
    return processes_of(options_).greatest(own.count());
  }

  [[nodiscard]] double limit() const { return options_.time_limit.value_or(HUGE_VAL); }

  /// The limit that the plan must fit. With a checkpoint there is none, as another run can go on.
  [[nodiscard]] double to_fit() const { return options_.checkpoint ? HUGE_VAL : limit(); }

 private:
  const RunOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace heatbath
