#pragma once

#include <cstdint>
#include <optional>

#include "host/model/ising_bonds.hpp"
#include "host/model/lattice_field.hpp"

namespace heatbath {

/// Ising lattices at one bit a spin. Label 0 is a spin along the field, and 1 a spin against it.
class IsingField final : public LatticeField {
 public:
  /// `field` is |h|. The ensemble has kSpinsAWord slots.
  IsingField(Backend& backend, const Ensemble& ensemble, const Bonds& bonds, double field);

  /// Draws every spin at random.
  void scatter(std::uint64_t seed);

  void sweep(const Clock& clock) override;
  void count(const LatticeCounts& counts) override;
  [[nodiscard]] EnergyScale scale() const override;

 private:
  void draw(const IsingBath* baths, int groups_a_bath, Stream stream, const Clock& clock);

  double strength_;
  double field_;
  Buffer<IsingBath> baths_;  ///< For beta = 0, and then for each of the ensemble's.
  std::optional<Buffer<std::uint32_t>> signs_;
  std::optional<Buffer<float>> weights_;
  IsingBonds bonds_{};
};

/// For counts of the broken bonds, which cost 2 J each, and of the spins against the field.
EnergyScale spin_scale(const LatticeShape& shape, double coupling, double field);

}  // namespace heatbath
