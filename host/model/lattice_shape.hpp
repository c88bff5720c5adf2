#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/jobs/lattice.hpp"

namespace heatbath {

/// A user's shape, with its axes given to those of a LatticeGrid in the order that sweeps fastest.
/// Axes of length 1 have no bonds, and are left out.
class LatticeShape {
 public:
  static constexpr std::int64_t kMaxLength = std::int64_t{1} << 30;
  static constexpr double kMaxSites = 0x1p40;

  /// Throws InputError for a bad shape.
  LatticeShape(std::span<const std::int64_t> lengths, bool periodic);

  [[nodiscard]] const LatticeGrid& grid() const { return grid_; }
  [[nodiscard]] std::int64_t sites() const { return std::int64_t{grid_.x} * grid_.y * grid_.z; }
  [[nodiscard]] std::int64_t bonds() const;

  /// From one site to the next along z, x and y, in the user's row-major order.
  [[nodiscard]] const std::array<std::int64_t, 3>& strides() const { return strides_; }

  /// One lattice's bits as +1 and -1, in the user's order.
  [[nodiscard]] std::vector<std::int8_t> unpack(std::span<const std::uint32_t> words) const;

 private:
  LatticeGrid grid_{};
  std::array<std::int64_t, 3> strides_{};
};

}  // namespace heatbath
