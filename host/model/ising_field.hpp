#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// Independent Ising lattices on a back end: so many chains at each of some temperatures.
class IsingField {
 public:
  struct Settings {
    std::vector<double> betas;
    int chains = 1;
    double field = 0;
    bool glass = false;    ///< Each bond is +1 or -1 at random, the same in every lattice.
    bool ordered = false;  ///< Starts with every spin along the field, and otherwise at random.
  };

  IsingField(Backend& backend, const LatticeGrid& grid, const Settings& settings,
             std::uint64_t seed);

  void sweep(const Clock& clock);

  /// Adds each lattice's counts to its element of `counts`, which is in the back end's memory.
  void count(LatticeCounts* counts);

  /// The words of the first so many lattices.
  [[nodiscard]] std::vector<std::uint32_t> spins(int lattices) const;
  /// See Lattices::bonds. Empty for a ferromagnet.
  [[nodiscard]] std::vector<std::uint32_t> bonds() const;

 private:
  void draw(DrawLattice job);
  void fill(const Lattices& lattices, double log_odds, Stream stream, std::uint64_t seed);

  Backend& backend_;
  int chains_;
  bool has_field_;
  Buffer<HeatBath> baths_;
  Buffer<std::uint32_t> spins_;
  std::optional<Buffer<std::uint32_t>> bonds_;
  Lattices lattices_;
};

}  // namespace heatbath
