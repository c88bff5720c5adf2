#pragma once

#include <optional>
#include <span>
#include <vector>

#include "heatbath/ising.hpp"
#include "host/model/lattice_shape.hpp"
#include "host/stats/series.hpp"

namespace heatbath {

/// Turns the counts of the chains at one temperature into estimates.
class Thermodynamics {
 public:
  static constexpr int kObservables = 6;

  Thermodynamics(const LatticeShape& shape, double beta, double field, int chains);

  /// One measurement of each chain.
  void add(std::span<const LatticeCounts> counts);

  [[nodiscard]] IsingEstimates estimates() const;

 private:
  struct State {
    double energy;
    double abs_magnetization;
  };

  [[nodiscard]] State per_site(const LatticeCounts& counts) const;

  double sites_;
  double bonds_;
  double beta_;
  double field_;
  std::optional<State> origin_;  ///< The first state; the rest are measured from it.
  std::vector<double> draws_;
  Series series_;
};

}  // namespace heatbath
