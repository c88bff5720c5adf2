#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>

#include "heatbath/run.hpp"

namespace heatbath::cli {

/// The user asked the program to stop, and it has no result to give.
class Interrupted : public std::exception {};

/// Ctrl-C and SIGTERM end the program at once, with their exit status.
void exit_on_interrupts();

/// From now on they are only noted, so that the run ends with its result so far.
void defer_interrupts();

[[nodiscard]] bool was_interrupted();

/// A bar on standard error if that is a terminal, wiped when it goes out of scope.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// A callback for RunOptions::progress, which also ends the run on an interrupt.
  std::function<bool(double)> callback();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(double share);

  std::string label_;
  bool visible_;
  std::optional<double> first_share_;  ///< Not near 0 if the run has resumed.
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

/// Calls `job(options)` under a progress bar. Throws Interrupted if an interrupt came before it.
template <typename Options>
auto with_progress(const std::string& label, Options options, const auto& job) {
  if (was_interrupted()) throw Interrupted();
  ProgressBar bar(label);
  options.run.progress = bar.callback();
  return job(options);
}

}  // namespace heatbath::cli
