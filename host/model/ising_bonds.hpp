#pragma once

#include <cstdint>
#include <optional>
#include <vector>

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
        std::uint64_t seed);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool has_negative() const { return has_negative_; }

  /// The greatest |J|.
  [[nodiscard]] double strength() const { return strength_; }

  /// J of the bond from a site to the next along an axis. A glass depends on the seed alone.
  [[nodiscard]] double operator()(const Point& at, int axis) const;

  /// The rows of the blocks that its kind needs, and those blocks. See IsingBonds.
  [[nodiscard]] int rows() const;
  [[nodiscard]] std::vector<std::uint32_t> signs(const LatticeLayout& layout) const;
  [[nodiscard]] std::vector<float> weights(const LatticeLayout& layout) const;

 private:
  void survey();

  template <class Visit>
  void for_each_link(const LatticeLayout& layout, const Visit& visit) const;

  LatticeShape shape_;
  std::uint64_t seed_;
  std::optional<SiteValues> values_;
  Kind kind_ = Kind::equal;
  bool has_negative_ = false;
  double strength_ = 1;

  /// The signs of a glass, 128 to a block of random numbers. They are drawn when first needed.
  mutable std::vector<std::array<std::uint32_t, 4>> glass_;
};

}  // namespace heatbath
