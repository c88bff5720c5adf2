#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "heatbath/lattice.hpp"

namespace heatbath {

/// Coordinates along the user's axes. Those past the last axis are 0.
using Point = std::array<std::int64_t, 3>;

/// Who neighbours whom on a lattice, and a colouring in which no neighbours share a colour.
class LatticeShape {
 public:
  static constexpr std::int64_t kMaxLength = std::int64_t{1} << 30;
  static constexpr double kMaxSites = 0x1p40;

  /// Throws InputError for a bad shape.
  LatticeShape(std::span<const std::int64_t> lengths, bool periodic, bool diagonals = false);

  [[nodiscard]] int axes() const { return axes_; }
  [[nodiscard]] const Point& lengths() const { return lengths_; }
  [[nodiscard]] std::int64_t sites() const { return lengths_[0] * lengths_[1] * lengths_[2]; }
  [[nodiscard]] std::int64_t bonds() const;
  [[nodiscard]] bool has_diagonals() const { return diagonals_; }

  [[nodiscard]] bool wraps(int axis) const { return periodic_ && lengths_[axis] > 1; }

  /// The steps to a site's neighbours: the forward ones, and then the reverse of each.
  [[nodiscard]] const std::vector<Point>& steps() const { return steps_; }
  [[nodiscard]] int degree() const { return static_cast<int>(steps_.size()); }

  [[nodiscard]] std::optional<Point> neighbour(Point at, const Point& step) const {
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] += step[axis];
      if (at[axis] >= 0 && at[axis] < lengths_[axis]) continue;
      if (!wraps(axis)) return std::nullopt;
      at[axis] -= step[axis] * lengths_[axis];
    }
    return at;
  }

  /// In row-major order.
  [[nodiscard]] std::int64_t index(const Point& at) const {
    return (at[0] * lengths_[1] + at[1]) * lengths_[2] + at[2];
  }

  [[nodiscard]] Point point(std::int64_t index) const {
    const std::int64_t row = index / lengths_[2];
    return {row / lengths_[1], row % lengths_[1], index % lengths_[2]};
  }

  /// The axis along which that order steps.
  [[nodiscard]] int fastest_axis() const { return lengths_[2] > 1 ? 2 : int{lengths_[1] > 1}; }

  /// Calls `visit(point)` in row-major order.
  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for (std::int64_t a = 0; a < lengths_[0]; ++a) {
      for (std::int64_t b = 0; b < lengths_[1]; ++b) {
        for (std::int64_t c = 0; c < lengths_[2]; ++c) visit(Point{a, b, c});
      }
    }
  }

  /// `label_at(point)` over a corner.
  [[nodiscard]] Corner corner(const std::function<std::uint8_t(const Point&)>& label_at) const;

  /// A periodic axis of odd length joins two sites of one parity. The later is on the seam.
  [[nodiscard]] bool has_seam(int axis) const { return wraps(axis) && lengths_[axis] % 2 == 1; }

  /// Below 27.
  [[nodiscard]] int colour(const Point& at) const;

 private:
  int axes_;
  Point lengths_{1, 1, 1};
  bool periodic_;
  bool diagonals_;
  std::vector<Point> steps_;
};

}  // namespace heatbath
