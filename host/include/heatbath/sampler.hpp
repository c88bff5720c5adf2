#pragma once

// Jobs that go a few sweeps at a time. However the sweeps are split into steps, the end result has
// the bytes of ising(), potts(), mh() or infer().

#include <limits>
#include <memory>

#include "heatbath/infer.hpp"
#include "heatbath/ising.hpp"
#include "heatbath/mh.hpp"
#include "heatbath/potts.hpp"

namespace heatbath {

/// Its chains stay on their device between steps. It has a copy of the options, whose time limit
/// counts from its making. One thread at a time may use it.
template <class Result>
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// Makes up to so many more of the sweeps in the options' effort, and before the first the whole
  /// warm-up. Returns how many it made: 0 once the run has ended, been cancelled or run out of
  /// time. Chains on a density take their steps in pairs. What the progress callback throws is
  /// passed on, and cancels the run.
  virtual int step(int sweeps) = 0;

  /// Makes all the sweeps that are left.
  void run() { step(std::numeric_limits<int>::max()); }

  /// Of the sweeps so far. If it has taken no step, it first takes one.
  [[nodiscard]] virtual Result result() = 0;
};

/// These throw as the functions do.
std::unique_ptr<Sampler<IsingResult>> make_sampler(const IsingOptions& options);
std::unique_ptr<Sampler<PottsResult>> make_sampler(const PottsOptions& options);
std::unique_ptr<Sampler<MhResult>> make_sampler(const MhOptions& options);

/// Samples marginals, as Method::gibbs does. Throws InputError for another task or Method::exact.
std::unique_ptr<Sampler<Inference>> make_sampler(const FactorGraph& model,
                                                 const InferOptions& options = {});

}  // namespace heatbath
