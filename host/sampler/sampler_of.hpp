#pragma once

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
      : options_(std::move(options)),
        run_(options_.run, backend_choice(options_.run), Chains::kJob),
        chains_(options_, run_, model...) {}

  int step(int sweeps) override {
    in_range("sweeps", sweeps, 1, kAllSweeps);
    has_stepped_ = true;
    return chains_.step(sweeps);
  }

  decltype(std::declval<Chains>().result()) result() override {
    if (!has_stepped_) step(1);
    return chains_.result();
  }

 private:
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
