#pragma once

#include <cstdint>
#include <vector>

#include "host/model/lattice_layout.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class Archive;

/// How many lattices there are to be, and how they will be kept.
class Ensemble {
 public:
  /// `slots` is the sites to a word. Throws InputError if the kernels cannot number so many.
  Ensemble(LatticeShape lattice, int sites_a_word, std::vector<double> rising_betas,
           int chains_a_beta);

  [[nodiscard]] int groups_a_beta() const { return ceil_div(chains, fold.width); }
  [[nodiscard]] int groups() const { return groups_a_beta() * static_cast<int>(betas.size()); }

  /// With those that only fill a group.
  [[nodiscard]] int lattices_a_beta() const { return groups_a_beta() * fold.width; }
  [[nodiscard]] int lattices() const { return groups() * fold.width; }

  /// The memory of the lattices and their tables, and that of one row of every block.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] double row_bytes() const { return 4.0 * kMaxLanes * fold.blocks(shape); }

  LatticeShape shape;
  int slots;
  std::vector<double> betas;
  int chains;
  LatticeFold fold;
};

/// An ensemble of lattices on a back end. Every label starts as 0.
class LatticeField {
 public:
  LatticeField(Backend& backend, const Ensemble& ensemble);
  virtual ~LatticeField() = default;

  virtual void sweep(const Clock& clock) = 0;

  /// Adds to each lattice's counts.
  virtual void count(const LatticeCounts& counts) = 0;

  /// How the counts give the energy that beta multiplies.
  [[nodiscard]] virtual EnergyScale scale() const = 0;

  /// The labels of one lattice, in row-major order.
  [[nodiscard]] std::vector<std::uint8_t> labels(int beta, int chain) const;
  [[nodiscard]] Corner corner(int beta) const;

  /// The words as they lie, which depend on the fold and not on the back end.
  void describe(const Archive& archive);

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const Ensemble& ensemble() const { return ensemble_; }
  [[nodiscard]] const LatticeLayout& layout() const { return layout_; }

  /// A job on every site, and one on the sites of each colour.
  [[nodiscard]] const OnStrips& whole() const { return whole_; }
  [[nodiscard]] const std::vector<OnStrips>& colours() const { return colours_; }

 private:
  [[nodiscard]] std::vector<std::uint32_t> group_with(int beta, int chain) const;

  Backend& backend_;
  Ensemble ensemble_;
  LatticeLayout layout_;
  Buffer<Stencil> stencils_;
  Buffer<Link> links_;
  Buffer<Strip> strips_;
  Buffer<Strip> strips_in_order_;
  Buffer<std::uint32_t> words_;
  OnStrips whole_;
  std::vector<OnStrips> colours_;
};

}  // namespace heatbath
