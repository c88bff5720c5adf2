#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "heatbath/lattice.hpp"
#include "host/lattice/measurements.hpp"
#include "host/model/lattice_field.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// Warm-up and sweeps together fit in 31 bits.
inline constexpr int kMostLatticeSweeps = 1'000'000'000;

/// The sampling of any lattice, from its options to its estimates.
class LatticeRun {
 public:
  struct Model {
    const LatticeShape& shape;
    int slots;
    int labels;
    double core_seconds_an_update;
    bool needs_every_mode =
        false;  ///< As marginals do, for which more chains are worth their time.
  };

  /// Throws InputError for a bad option.
  LatticeRun(Run& run, const LatticeOptions& options, const Model& model);

  [[nodiscard]] const Ensemble& ensemble() const { return ensemble_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Where the user's first beta is among the ensemble's, which rise.
  [[nodiscard]] int first_beta() const { return places_.front(); }

  /// `bytes` is what the model needs beside the lattices and their measurements, and `kept` what
  /// the result's arrays take.
  Backend& open_backend(double bytes, double kept);

  /// Call it once, with a field on the back end that has been opened. It loads any checkpoint.
  void start(std::unique_ptr<LatticeField> field);
  [[nodiscard]] const LatticeField& field() const { return *field_; }

  /// As Run::step(). Calls `observe` at each measurement that is kept.
  int step(int sweeps, const std::function<void()>& observe = {});

  /// Leaves the result's `run` to the caller.
  [[nodiscard]] LatticeResult result() const;

 private:
  Run& run_;
  const LatticeOptions& options_;
  int labels_;
  double core_seconds_an_update_;
  Plan plan_;
  Ensemble ensemble_;
  std::vector<int> places_;  ///< Of each of the user's betas among the ensemble's.
  std::unique_ptr<LatticeField> field_;
  std::unique_ptr<Measurements> measurements_;
  std::uint32_t observed_ = 0;
};

/// Ordered, since a cold ferromagnet would keep the domains of a random start for the whole run.
/// But one so thin that it should have a wall across it would never grow one from an ordered start.
/// `wall` is the energy of a bond across a wall.
Start ferromagnet_start(const LatticeShape& shape, const std::vector<double>& betas, double wall);

/// Throws InputError unless there are some, all in range.
void check_betas(const std::vector<double>& betas);

/// The rate in the run's loops.
double updates_per_ns(const Run& run, const Ensemble& ensemble);

}  // namespace heatbath
