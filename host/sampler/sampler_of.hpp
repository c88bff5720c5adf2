#pragma once

#include <exception>
#include <limits>
#include <utility>

#include "heatbath/sampler.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

inline constexpr int kAllSweeps = std::numeric_limits<int>::max();

/// A job with the options and the run that it refers to. `Chains` has kJob, step() and result(),
/// and is made from those two and any model.
template <class Chains, class Options>
class SamplerOf final : public Sampler<decltype(std::declval<Chains>().result())> {
 public:
  explicit SamplerOf(Options options, const auto&... model)
      : options_(with_failures_held(std::move(options))),
        run_(options_.run, backend_choice(options_.run), Chains::kJob),
        chains_(options_, run_, model...) {}

  int step(int sweeps) override {
    in_range("sweeps", sweeps, 1, kAllSweeps);
    refuse_the_callback();
    has_stepped_ = true;
    const int made = chains_.step(sweeps);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return made;
  }

  decltype(std::declval<Chains>().result()) result() override {
    refuse_the_callback();
    if (!has_stepped_) step(1);
    return chains_.result();
  }

 private:
  /// A callback that throws cancels the run, so that the step ends in order before it is passed on.
  Options with_failures_held(Options options) {
    if (!options.run.progress) return options;
    options.run.progress = [this, progress = std::move(options.run.progress)](double share) {
      is_in_callback_ = true;
      bool goes_on = false;
      try {
        goes_on = progress(share);
      } catch (...) {
        failure_ = std::current_exception();
      }
      is_in_callback_ = false;
      return goes_on;
    };
    return options;
  }

  void refuse_the_callback() const {
    if (is_in_callback_)
      throw InputError("a sampler cannot be used from its own progress callback");
  }

  bool is_in_callback_ = false;
  std::exception_ptr failure_;
  Options options_;
  Run run_;
  Chains chains_;
  bool has_stepped_ = false;
};

/// The same job in one go.
template <class Chains>
auto result_of(Chains&& chains) {
  chains.step(kAllSweeps);
  return std::forward<Chains>(chains).result();
}

}  // namespace heatbath
