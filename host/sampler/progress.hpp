#pragma once

#include <cmath>

#include "host/sampler/backend_choice.hpp"

namespace heatbath {

/// How much of a run is done, and whether its caller wants the rest.
class Progress {
 public:
  explicit Progress(const RunOptions& options) : options_(options) {}

  /// The shares of the whole run that are done before the next loop, and after it.
  void start_from(double share) { start_ = share; }
  void aim_at(double share) { end_ = share; }

  /// Of the whole run, when so much of that loop is done.
  [[nodiscard]] double share_at(double of_loop) const { return std::lerp(start_, end_, of_loop); }

  /// Tells each process's callback, unless one has already returned false.
  void tell(double share) {
    if (is_refused_) return;
    const bool by_own = options_.progress && !options_.progress(share);
    is_refused_ = processes_of(options_).greatest(by_own ? 1 : 0) > 0;
  }
  [[nodiscard]] bool is_refused() const { return is_refused_; }

 private:
  const RunOptions& options_;
  double start_ = 0;
  double end_ = 1;
  bool is_refused_ = false;
};

}  // namespace heatbath
