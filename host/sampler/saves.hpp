#pragma once

#include <cstdint>
#include <optional>

#include "host/checkpoint/checkpoint.hpp"
#include "host/sampler/run_time.hpp"

namespace heatbath {

/// When a run's checkpoint is saved, if it has one. A state is known by the sweeps that made it.
class Saves {
 public:
  /// Throws InputError for a bad time between saves.
  Saves(const Checkpoint& checkpoint, const RunTime& time, double seconds_apart)
      : checkpoint_(checkpoint), time_(time), seconds_apart_(seconds_apart) {
    require_positive("the time between checkpoints", seconds_apart);
  }

  /// Says that the file holds this state already.
  void skip(std::uint32_t sweeps) { saved_ = sweeps; }

  void save(std::uint32_t sweeps) {
    if (!checkpoint_ || has_stopped_ || saved_ == sweeps) return;
    checkpoint_.save();
    saved_ = sweeps;
    last_ = time_.seconds();
  }

  /// Saves if that is due, or if the run stops here: by its time limit, or since it is cancelled.
  void save_if_due(std::uint32_t sweeps, bool is_cancelled) {
    if (!checkpoint_ || has_stopped_) return;
    const double now = time_.seconds();
    const bool stops = is_cancelled || now >= time_.limit();
    if (stops || now - last_ >= seconds_apart_) save(sweeps);
    has_stopped_ = stops;
  }

  /// Any later sweeps serve the result so far and are off the plan, so they are not saved.
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }

  /// The time at which the last save ended.
  [[nodiscard]] double last() const { return last_; }

 private:
  const Checkpoint& checkpoint_;
  const RunTime& time_;
  double seconds_apart_;
  std::optional<std::uint32_t> saved_;
  double last_ = 0;
  bool has_stopped_ = false;
};

}  // namespace heatbath
