#pragma once

#include <nanobind/nanobind.h>

#include <chrono>

#include "arguments.hpp"
#include "gil.hpp"

namespace heatbath::python {

/// RunOptions::progress for Python. What a signal handler or the callback raises ends the run.
class Lookout {
 public:
  Lookout(const WithoutGil& released, nb::handle callback)
      : released_(&released), callback_(callback) {
    if (callback.is_none()) next_look_ += kInterval;
  }

  bool operator()(double share) {
    const bool reports_the_end = share == 1 && !callback_.is_none();
    if (goes_on_ && (reports_the_end || Clock::now() >= next_look_)) {
      const WithoutGil::Interlude interlude(*released_);
      goes_on_ = surviving_shutdown([&] { return ask(share); });
      next_look_ = Clock::now() + kInterval;
    }
    return goes_on_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL from a busy thread costs 5 ms, which this keeps to a twentieth of the run.
  static constexpr std::chrono::milliseconds kInterval{100};

  [[nodiscard]] bool ask(double share) const {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (callback_.is_none()) return true;
    const nb::object answer = callback_(share);
    return answer.is_none() || static_cast<bool>(nb::bool_(answer));
  }

  const WithoutGil* released_;
  nb::handle callback_;
  Clock::time_point next_look_ = Clock::now();
  bool goes_on_ = true;
};

/// Reads the options that every job has, and returns `job(options)`, run without the GIL.
auto run_job(Arguments& arguments, auto& options, const auto& job) {
  arguments.read(options.run);
  const nb::handle progress = arguments.take("progress");
  if (!progress.is_none() && PyCallable_Check(progress.ptr()) == 0) {
    Arguments::refuse("progress", progress, "a function");
  }
  arguments.refuse_others();
  const WithoutGil released;
  options.run.progress = Lookout(released, progress);
  return job(options);
}

}  // namespace heatbath::python
