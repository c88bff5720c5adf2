#pragma once

#include <Python.h>
#include <cxxabi.h>
#include <unistd.h>

namespace heatbath::python {

/// What `call()` returns. Use it for anything that may wait for the GIL, as Python code may.
///
/// Before 3.14, an interpreter that is shutting down ends a daemon thread there by unwinding its
/// stack, which C++ answers with an abort. This has the thread wait for the process's end instead.
auto surviving_shutdown(const auto& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

/// Lets go of the GIL for its lifetime.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  ~WithoutGil() { take(); }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  /// Has the same thread hold it again for its own lifetime.
  class Interlude {
   public:
    explicit Interlude(const WithoutGil& around) { around.take(); }
    ~Interlude() { PyEval_SaveThread(); }
    Interlude(const Interlude&) = delete;
    Interlude& operator=(const Interlude&) = delete;
  };

 private:
  void take() const {
    surviving_shutdown([this] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_;
};

}  // namespace heatbath::python
