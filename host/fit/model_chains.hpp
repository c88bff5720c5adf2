#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/fit/family.hpp"
#include "host/infer/graph_field.hpp"

namespace heatbath {

/// Chains on a member of a family, which stand in for its expectations. No call does anything once
/// the run is over.
class ModelChains {
 public:
  static constexpr int kSweepsALook = 4;
  static constexpr int kMostRungs = 48;

  /// `hottest` is the beta at the far end of a tempering ladder, or 1 for none.
  ModelChains(const Family& family, GraphField field, Run& run, double hottest);

  [[nodiscard]] int size() const { return field_.chains(); }
  [[nodiscard]] int rungs() const { return static_cast<int>(field_.betas().size()); }

  void set_weights(std::span<const double> weights) {
    field_.set_weights(family_.log_tables(weights));
  }

  /// Scatters the chains, cools them, and lets them settle.
  void restart(int warmup);

  /// Calls `look` at times with each feature's sum over the chains.
  void observe(int sweeps, const std::function<void(std::vector<double>)>& look);

 private:
  void loop(int sweeps, const std::function<void(const Clock&, int done)>& sweep);
  void fit_ladder(int sweeps);

  const Family& family_;
  GraphField field_;
  Run& run_;
  double hottest_;
  Rows states_;
};

}  // namespace heatbath
