#pragma once

#include <chrono>
#include <exception>
#include <string>

#include "heatbath/run.hpp"

namespace heatbath::cli {

/// The user asked the program to stop.
class Interrupted : public std::exception {};

/// From now on Ctrl-C and SIGTERM are only noted, so that they leave no temporary file behind.
void defer_interrupts();

/// Throws Interrupted if one was noted.
void check_interrupts();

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
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

/// Calls `job(options)` under a progress bar. Throws Interrupted if a deferred interrupt ended it.
template <typename Options>
auto with_progress(const std::string& label, Options options, const auto& job) {
  ProgressBar bar(label);
  options.run.progress = bar.callback();
  auto result = job(options);
  check_interrupts();
  return result;
}

}  // namespace heatbath::cli
