#pragma once

// What becomes of the counts of lattices: their series, and the swaps of parallel tempering.

#include <cstdint>

#include "kernels/jobs/lattice.hpp"
#include "kernels/jobs/series.hpp"
#include "kernels/jobs/streams.hpp"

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
  const Macrostate* origins;  ///< For each beta.
  int lattices_a_beta;
  SeriesSums series;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return ceil_div(counts.lattices, kTileLattices);
  }
};

/// Offers each chain's lattices at two neighbouring betas a Metropolis swap, for every other pair.
struct SwapLattices {
  static constexpr int kTileWords = 4096;

  Lattices lattices;
  int first_pair;  ///< 0 or 1. Pair p is betas p and p + 1.
  const double* betas;
  double sites;
  const Macrostate* states;
  std::uint32_t* swaps;  ///< How many each lattice has made with the next beta's.
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_group() const {
    return static_cast<int>(ceil_div(lattices.group_words, kTileWords));
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    const int pairs = (lattices.groups / lattices.groups_a_beta - first_pair) / 2;
    return std::int64_t{pairs} * lattices.groups_a_beta * tiles_a_group();
  }
};

}  // namespace heatbath
