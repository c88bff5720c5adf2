#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "heatbath/ising.hpp"
#include "host/model/lattice_layout.hpp"
#include "host/model/site_values.hpp"

namespace heatbath {

/// The couplings of an Ising lattice.
class Bonds {
 public:
  /// What the kernels must be told of each bond.
  enum class Kind { equal, signs, weights };

  /// Throws InputError for an array of the wrong shape or with a bad value.
  Bonds(const LatticeShape& shape, const std::variant<Couplings, ArrayView>& couplings,
        std::uint64_t seed, int threads = 1);

  [[nodiscard]] Kind kind() const { return kind_; }

  /// The user's array, as [site][axis], if there is one.
  [[nodiscard]] const std::optional<SiteValues>& values() const { return values_; }

  /// The greatest |J|.
  [[nodiscard]] double strength() const { return strength_; }

  /// The rows of the blocks that its kind needs, and those blocks. See IsingBonds. A glass depends
  /// on the seed and the shape alone.
  [[nodiscard]] int rows() const;
  void lay_out(const LatticeLayout& layout, std::span<std::uint32_t> signs) const;
  void lay_out(const LatticeLayout& layout, std::span<float> weights) const;

 private:
  void survey();
  void check_coupling(const Point& at, int axis) const;

  LatticeShape shape_;
  std::uint64_t seed_;
  int threads_;
  std::optional<SiteValues> values_;
  Kind kind_ = Kind::equal;
  double strength_ = 1;
};

}  // namespace heatbath
