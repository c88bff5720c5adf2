#pragma once

#include <cstdint>
#include <vector>

#include "heatbath/lattice.hpp"
#include "host/model/lattice_field.hpp"
#include "host/stats/series_recorder.hpp"

namespace heatbath {

/// Takes a field's counts to its series and its swaps, all on the back end.
class Measurements {
 public:
  static double bytes(const Ensemble& ensemble, int labels);

  explicit Measurements(LatticeField& field);

  /// Finds each lattice's state and, if it is `kept`, adds it to the series.
  void take(bool kept);

  /// Offers swaps by the states last taken. The pairs of betas alternate from call to call, which
  /// carries a lattice along the ladder faster than a random choice does.
  void swap(const Clock& clock);

  /// These are in the order of the ensemble's betas.
  [[nodiscard]] std::vector<LatticeEstimates> estimates() const;
  [[nodiscard]] std::vector<double> swap_rates() const;

  void describe(const Archive& archive);

 private:
  void observe(const SeriesSums& series);

  LatticeField& field_;
  const Ensemble& ensemble_;
  EnergyScale scale_;
  Buffer<std::int64_t> counts_;
  Buffer<Macrostate> states_;
  Buffer<double> energies_;
  Buffer<Macrostate> origins_;  ///< The first state kept at each beta.
  SeriesRecorder series_;
  Buffer<double> betas_;
  Buffer<std::uint32_t> swaps_;
  int rounds_ = 0;
};

}  // namespace heatbath
