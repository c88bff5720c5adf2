#pragma once

// Ising lattices at one bit a spin. A set bit is a spin against the field.

#include <array>
#include <cstdint>

#include "kernels/jobs/chance.hpp"
#include "kernels/jobs/lattice.hpp"
#include "kernels/jobs/streams.hpp"

namespace heatbath {

inline constexpr int kMaxIsingDegree = 6;
inline constexpr int kSpinsAWord = 32;

/// The heat bath at one temperature.
struct IsingBath {
  /// That a bit is set, where n more of its neighbours pull that way than the other: [degree + n].
  std::array<Chance, 2 * kMaxIsingDegree + 1> chances;

  /// With weights, the log odds are `slope` x (the weighted sum of the pulls) + `bias`.
  float slope;
  float bias;
};

/// The couplings. With neither array, all are equal and positive.
struct IsingBonds {
  const std::uint32_t* signs;  ///< Blocks of a row for each link: whether the bond is negative.
  const float* weights;        ///< Blocks of [slot][link], from -1 to 1.
};

struct IsingJob : StripJob {
  IsingBonds bonds;
  bool has_field;
  const IsingBath* baths;
  Stream stream;
  Clock clock;
};

/// Redraws the spins where all bonds have one strength.
template <int Degree>
struct DrawIsing : IsingJob {};

struct DrawWeightedIsing : IsingJob {};

/// Counts the set bits, and the broken bonds or their weights.
struct CountIsing : CountingJob {
  /// A word's bonds weigh less than 2^7, so this leaves them below 2^18 units.
  static constexpr float kWeightUnit = 0x1p-11F;

  IsingBonds bonds;
  LatticeCounts counts;
};

}  // namespace heatbath
