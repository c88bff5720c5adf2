#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "host/infer/graph_field.hpp"

namespace heatbath {

struct SampledMarginals {
  Lists<double> means;
  Lists<double> errors;
  double error = 0;  ///< The mean over the free variables of their largest.
  double rhat = 1;   ///< The worst variable's.
  double draws = 0;  ///< That broke no constraint.
  double round_trips = 0;

  /// The larger of the error and half the change from the first half to the second, as a mean over
  /// the free variables and at the worst.
  double mean_unrest = 0;
  double worst_unrest = 0;
};

/// Counts the states of a field's coldest replicas on its back end. Chains that share a lane share
/// their counts, and the errors come from the differences between the lanes.
class Tallies {
 public:
  /// Between two marks, so that no count can overflow.
  static constexpr int kMostSweepsUnmarked = 1 << 19;

  /// Given a `rung`, it counts that beta's replicas instead, whether they are forbidden or not.
  Tallies(const GraphField& field, const GraphProblem& problem, std::optional<int> rung = {});

  void add();

  /// Ends a stretch of sweeps.
  void mark();

  /// Forgets the stretches that end within the first so many sweeps that were added.
  void forget(int sweeps);

  [[nodiscard]] int forgotten() const { return marks_.front().sweeps; }

  /// Of the stretches that are left, and of any sweeps since.
  [[nodiscard]] SampledMarginals marginals() const;

  void describe(const Archive& archive);

 private:
  struct Mark {
    int sweeps;
    std::vector<std::uint64_t> counts;  ///< Since the start.
  };

  [[nodiscard]] Mark now() const;

  /// The counts of all the processes, modulo 2^32.
  [[nodiscard]] std::vector<std::uint32_t> low_words() const;

  const GraphField& field_;
  std::optional<int> rung_;
  std::vector<std::int64_t> starts_;
  Buffer<std::int64_t> starts_on_device_;
  Buffer<std::uint32_t> counts_;
  std::deque<Mark> marks_;
  int sweeps_ = 0;
};

}  // namespace heatbath
