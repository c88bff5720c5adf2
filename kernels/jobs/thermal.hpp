#pragma once

// What becomes of the counts of lattices: their states and series.

#include <cstdint>

#include "kernels/jobs/lattice.hpp"
#include "kernels/jobs/series.hpp"

namespace heatbath {

/// The energy and the order parameter, both per site.
struct Macrostate {
  double energy;
  double order;

  /// The mean of a weight from 0 to 1 that differs for each label. It tells apart ordered states
  /// that differ in which label leads.
  double mix;
};

/// How counts give a Macrostate.
struct EnergyScale {
  double sites;
  int labels;
  double constant;
  double a_bond_unit;
  double a_label_one;  ///< A field's cost for each site with the label 1.
};

/// Turns each lattice's counts into its state and a draw of its series, and zeroes them.
struct ObserveLattices {
  static constexpr int kTileLattices = 128;

  /// With e and m the energy and order less their origins: e, e^2, m, m^2, and the order's fourth
  /// power and the mix less their origins'.
  enum Observable { energy, energy_squared, order, order_squared, fourth_moment, mix };
  static constexpr int kObservables = 6;

  LatticeCounts counts;
  EnergyScale scale;
  Macrostate* states;
  double* energies;           ///< Of whole lattices.
  const Macrostate* origins;  ///< For each beta.
  int lattices_a_beta;
  SeriesSums series;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return ceil_div(counts.lattices, kTileLattices);
  }
};

}  // namespace heatbath
