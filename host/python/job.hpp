#pragma once

#include <nanobind/nanobind.h>

#include <chrono>

#include "arguments.hpp"

namespace heatbath::python {

/// RunOptions::progress for Python. What a signal handler or the callback raises ends the run.
class Lookout {
 public:
  explicit Lookout(nb::handle callback) : callback_(callback) {
    if (callback.is_none()) {
      next_look_ += kInterval;
    } else if (PyCallable_Check(callback.ptr()) == 0) {
      Arguments::refuse("progress", callback, "a function");
    }
  }

  bool operator()(double share) {
    const bool reports_the_end = share == 1 && !callback_.is_none();
    if (!goes_on_ || (Clock::now() < next_look_ && !reports_the_end)) return goes_on_;
    // The interpreter cannot be entered once it is shutting down under a daemon thread.
    if (const nb::gil_scoped_acquire interpreter; interpreter) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!callback_.is_none()) {
        const nb::object answer = callback_(share);
        goes_on_ = answer.is_none() || static_cast<bool>(nb::bool_(answer));
      }
    }
    next_look_ = Clock::now() + kInterval;
    return goes_on_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Taking the GIL from a busy thread costs 5 ms, which this keeps to a twentieth of the run.
  static constexpr std::chrono::milliseconds kInterval{100};

  nb::handle callback_;
  Clock::time_point next_look_ = Clock::now();
  bool goes_on_ = true;
};

/// Reads the options that every job has, and returns `job(options)`, run without the GIL.
auto run_job(Arguments& arguments, auto& options, const auto& job) {
  arguments.read(options.run);
  options.run.progress = Lookout(arguments.take("progress"));
  arguments.refuse_others();
  const nb::gil_scoped_release released;
  return job(options);
}

}  // namespace heatbath::python
