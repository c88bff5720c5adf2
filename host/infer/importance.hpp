#pragma once

#include "host/infer/bridges.hpp"
#include "host/infer/methods.hpp"
#include "host/infer/path.hpp"

namespace heatbath {

/// Annealed importance sampling (Neal, 2001), from the uniform distribution at beta 0. Rounds grow
/// longer, and each takes its schedule from the energies that the one before met.
class Importance {
 public:
  struct Round {
    LogRatio log_z;  ///< Of the weights exp(-beta x energy).
    double ess = 0;
    int sweeps = 0;
  };

  /// At an `end` of 1, a chain in a forbidden state has the weight 0, and the penalty adapts. No
  /// round has over `most` sweeps. It loads any checkpoint, the field's state included.
  Importance(const Chainwork& work, GraphField& field, double end, int most);

  /// Until the error is within `tolerance`, or a round has had the most sweeps, or this share of
  /// the time limit is used.
  void run(double tolerance, double time_share);

  [[nodiscard]] const Round& last() const { return last_; }

  /// Uneven weights hide how far off their mean may be, and so does a round that the one before it
  /// contradicts.
  [[nodiscard]] std::optional<std::string> doubt() const;

 private:
  /// How far the present round has come, and the mean energies at some betas on its way.
  struct Way {
    int made = 0;
    double beta = 0;
    std::vector<double> betas;
    std::vector<double> energies;
  };

  void describe(const Archive& archive);
  int next_sweeps(double tolerance, double time_share, double start);
  Round anneal();
  Round mean_weight();

  const Chainwork& work_;
  GraphField& field_;
  double end_;
  int most_;
  int sweeps_;  ///< Of the present round, or 0 after the last.
  Path path_;
  Way way_;
  Round before_;
  Round last_;
};

}  // namespace heatbath
