#pragma once

#include <limits>
#include <utility>

#include "heatbath/sampler.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

inline constexpr int kAllSweeps = std::numeric_limits<int>::max();

/// A job with the options and the run that it refers to. `Chains` has step() and result(), and is
/// made from those two and any model.
template <class Chains, class Options>
class SamplerOf final : public Sampler<decltype(std::declval<Chains>().result())> {
 public:
  explicit SamplerOf(Options options, const auto&... model)
      : options_(std::move(options)),
        run_(options_.run, backend_choice(options_.run)),
        chains_(options_, run_, model...) {}

  int step(int sweeps) override { return chains_.step(in_range("sweeps", sweeps, 1, kAllSweeps)); }

  decltype(std::declval<Chains>().result()) result() override {
    if (run_.sweeps_made() == 0) step(1);
    return chains_.result();
  }

 private:
  Options options_;
  Run run_;
  Chains chains_;
};

/// The same job in one go.
template <class Chains>
auto result_of(Chains&& chains) {
  chains.step(kAllSweeps);
  return std::forward<Chains>(chains).result();
}

}  // namespace heatbath
