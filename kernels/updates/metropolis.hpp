#pragma once

// Metropolis-Hastings chains, one a lane, and their use for a model's parameters.

#include <array>

#include "kernels/jobs/parameters.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath::HB_LANES {

/// The Metropolis-Hastings test, over Floats or Reals. A proposal outside the support is rejected,
/// and so is one whose ratio is NaN.
template <class Lanes, class Flags>
HB_INLINE Flags accepts(const Lanes& log_ratio, const Lanes& log_uniform,
                        const Flags& is_supported) {
  return (log_uniform < log_ratio) & is_supported;
}

/// One random-walk step. `target.log_ratio(from, to)` is log p(to) - log p(from), and a proposal
/// outside `target.supports()` is rejected.
template <class Target>
HB_INLINE Float metropolis_step(const Target& target, Float current, float half_width,
                                Bits step_bits, Bits accept_bits) {
  const Float proposal = fma(uniform(step_bits) - 0.5F, 2 * half_width, current);
  const Mask moves = accepts(target.log_ratio(current, proposal), log(uniform(accept_bits)),
                             target.supports(proposal));
  return moves ? proposal : current;
}

/// The conditional density of a Parameter. Its ratios are written so that no two terms of the size
/// of `trials` cancel, which keeps single precision enough for 2^30 sites.
class ParameterTarget {
 public:
  HB_INLINE explicit ParameterTarget(const Parameter& parameter)
      : parameter_(parameter),
        statistic_(counted(parameter.statistic)),
        trials_(parameter.trials + counted(parameter.more_trials)) {}

  [[nodiscard]] HB_INLINE float trials() const { return trials_; }

  [[nodiscard]] HB_INLINE Mask supports(Float value) const {
    return value >= parameter_.lowest && value <= parameter_.highest;
  }

  [[nodiscard]] HB_INLINE Float log_ratio(Float from, Float to) const {
    const Float step = to - from;
    if (parameter_.likelihood == Parameter::Likelihood::normal) {
      // log p = -trials value - statistic exp(-2 value) / 2
      const Float squares = statistic_ * exp(-2.0F * from) * expm1(-2.0F * step);
      return fma(-0.5F, squares, -trials_ * step);
    }
    if (parameter_.likelihood == Parameter::Likelihood::slope) {
      // log p = statistic value - trials value^2 / 2
      return step * fma(-0.5F * trials_, from + to, statistic_);
    }
    // log p = (statistic + 1) value - (trials + 2) log(1 + exp(value))
    return fma(-(trials_ + 2), log1p(logistic(from) * expm1(step)), (statistic_ + 1) * step);
  }

 private:
  [[nodiscard]] HB_INLINE float counted(std::uint64_t sum) const {
    return static_cast<float>(static_cast<std::int64_t>(sum)) * parameter_.statistic_unit;
  }

  Parameter parameter_;
  float statistic_;
  float trials_;
};

/// All the chains start from the parameter's value, so each ends on a valid joint draw with the
/// field. The field goes on with the first; the estimate uses them all.
template <class Team>
HB_INLINE void work(const ParameterChains& job, int tile, const Team& team) {
  // The conditional may be as narrow as 1 / sqrt(2 trials), and the start far out in its tail. So
  // the steps go twice down a ladder of sizes from 2 to that width: at most 64 steps.
  constexpr int kLadders = 2;
  constexpr float kHalfRung = 0.7F;

  const int index = job.first + tile;
  Parameter& parameter = job.parameters[index];
  const Parameter before = parameter;
  const ParameterTarget target(before);
  team.sync();

  Tally observed{};
  team.for_each(ParameterChains::kChains, [&](int chain) {
    const Random random(job.clock, Stream::parameter_chains, index, chain);
    auto value = splat<Float>(before.value);
    std::uint32_t draw = 0;
    for (int ladder = 0; ladder < kLadders; ++ladder) {
      float size = 2;
      while (size * size * (target.trials() + 1) >= 1) {
        const RandomWords words = random(draw++);
        value = metropolis_step(target, value, size, words[0], words[1]);
        value = metropolis_step(target, value, size * kHalfRung, words[2], words[3]);
        size /= 2;
      }
    }
    observed += in_units(value - before.lowest, Parameter::kUnit);
    if (chain == 0) {
      parameter.value = first_lane(value);
      parameter.statistic = parameter.more_trials = 0;
      if (job.observe) parameter.draws += ParameterChains::kChains;
    }
  });
  if (job.observe) team.add(parameter.observed, observed);
}

}  // namespace heatbath::HB_LANES
