#pragma once

#include <functional>

#include "host/infer/methods.hpp"
#include "host/infer/tallies.hpp"

namespace heatbath {

/// Chains with parallel tempering, where that is needed and can work, and their tallies.
class Tempering {
 public:
  /// Opens the run's back end, and loads any checkpoint.
  explicit Tempering(const Chainwork& work);

  /// Rounds of doubling length. The ladder and the penalty change after each but the last. It
  /// goes on from where it was, and does nothing once it has ended.
  void warm_up();

  /// Observes stretches of sweeps: as many as were asked for, or for all of the time, or until
  /// `progress` gives 1 and there are at least `least`. Where it is not told how many, the first
  /// quarter of all its sweeps counts as warm-up. After `at_most` it returns false, and another
  /// call goes on from there.
  bool observe(const std::function<void()>& after_sweep, const std::function<double()>& progress,
               int least = 0, int at_most = Plan::kMaxSweeps);
  [[nodiscard]] int observed() const { return observed_; }

  [[nodiscard]] const GraphField& field() const { return field_; }
  [[nodiscard]] const Tallies& tallies() const { return tallies_; }
  [[nodiscard]] int rungs() const { return static_cast<int>(field_.betas().size()); }

  /// Why the chains have not mixed, if so.
  [[nodiscard]] std::optional<std::string> doubt_of(const SampledMarginals& found,
                                                    double most_rhat) const;

  /// With all but the answer. `other_updates` were made outside this field.
  [[nodiscard]] Inference result(const SampledMarginals& found, double other_updates = 0) const;

 private:
  static constexpr int kFirstRound = 16;

  /// The ladder is trimmed after a round of this length, and the usual warm-up has one more.
  static constexpr int kTrimmingRound = 8 * kFirstRound;

  [[nodiscard]] int default_warmup() const;
  [[nodiscard]] Plan settled_plan() const;
  void describe(const Archive& archive);

  /// `weight` is that of each sweep in the sums of energies.
  void advance(int sweeps, double weight, const std::function<void()>& after_sweep);

  const Chainwork& work_;
  Run& run_;
  int most_rungs_;
  Plan plan_;
  GraphField field_;
  Tallies tallies_;
  int round_ = kFirstRound;  ///< The usual length of the warm-up's present round.
  int made_in_round_ = 0;
  int left_;        ///< Of the warm-up, at the start of that round.
  int warmup_ = 0;  ///< 0 until it has ended.
  int observed_ = 0;
  int stretch_end_ = 0;
  double share_ = 0;  ///< Of the work, at the end of the stretch.
};

}  // namespace heatbath
