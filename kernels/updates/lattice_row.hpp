#pragma once

// Who neighbours whom in a LatticeGrid.

#include <array>
#include <cstdint>

#include "kernels/jobs/lattice.hpp"
#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

/// One segment of one row, with everything that is the same along it worked out once.
template <int Dimensions>
class LatticeRow {
 public:
  static constexpr int kZ = 0;
  static constexpr int kX = 1;
  static constexpr int kY = 2;

  /// The lanes hold x = 2 i + parity and the sites of that parity after it.
  struct Place {
    int parity;
    int i;
  };

  HB_INLINE LatticeRow(const LatticeGrid& grid, unsigned segment) : grid_(grid) {
    const auto row = static_cast<int>(segment / grid.segments_a_row());
    first_ = static_cast<int>(segment % grid.segments_a_row()) * LatticeGrid::kSegmentWords;
    layer_ = Dimensions == 3 ? row / grid.y : row;
    y_ = Dimensions == 3 ? row % grid.y : 0;
    last_bit_ = static_cast<unsigned>(grid.z - 1) / grid.layers();
    last_layer_ = static_cast<unsigned>(grid.z - 1) % grid.layers();
    last_z_ = layer_ == last_layer_ ? 1U << last_bit_ : 0;
    bits_ = ((layer_ <= last_layer_ ? 2U : 1U) << last_bit_) - 1;
    row_ = grid.row(layer_, y_);
  }

  /// The parity of x at which the row has this checkerboard colour.
  [[nodiscard]] HB_INLINE int parity_of(int colour) const { return (colour + layer_ + y_) & 1; }

  /// The segment's range of i.
  [[nodiscard]] HB_INLINE int first() const { return first_; }
  [[nodiscard]] HB_INLINE int end(int parity) const {
    const int row_end = (grid_.x + 1 - parity) / 2;
    return row_end - first_ < LatticeGrid::kSegmentWords ? row_end
                                                         : first_ + LatticeGrid::kSegmentWords;
  }

  [[nodiscard]] HB_INLINE std::int64_t word(Place place) const { return row_ + column(place); }

  [[nodiscard]] HB_INLINE Bits sites(Place place) const {
    return x(place) < grid_.x ? splat<Bits>(bits_) : Bits{};
  }

  /// The sites on an odd number of seams.
  [[nodiscard]] HB_INLINE Bits seam(Place place) const {
    const std::uint32_t along_row = (grid_.has_seam(grid_.z) ? last_z_ : 0) ^
                                    (grid_.has_seam(grid_.y) && y_ == grid_.y - 1 ? ~0U : 0);
    return along_row ^ (grid_.has_seam(grid_.x) ? at_end<kX, +1>(place) : Bits{});
  }

  /// The sites from which a step crosses the boundary.
  template <int Axis, int Step>
  [[nodiscard]] HB_INLINE Bits at_end(Place place) const {
    if constexpr (Axis == kZ) {
      return splat<Bits>(Step > 0 ? last_z_ : static_cast<std::uint32_t>(layer_ == 0));
    } else if constexpr (Axis == kX) {
      return x(place) == (Step > 0 ? grid_.x - 1 : 0) ? ~Bits{} : Bits{};
    } else {
      return y_ == (Step > 0 ? grid_.y - 1 : 0) ? ~Bits{} : Bits{};
    }
  }

  /// The bits of `lattice` one step away, round the boundary whether or not it is periodic.
  template <int Axis, int Step>
  [[nodiscard]] HB_INLINE Bits neighbours(const std::uint32_t* lattice, Place place) const {
    const auto in_row = [&](int layer, int y) {
      return load(lattice + grid_.row(layer, y) + column(place));
    };
    if constexpr (Axis == kZ && Step > 0) {
      const Bits next = layer_ + 1 < grid_.layers() ? in_row(layer_ + 1, y_) : in_row(0, y_) >> 1;
      return last_z_ == 0 ? next : next | (in_row(0, y_) & 1) << last_bit_;
    } else if constexpr (Axis == kZ) {
      if (layer_ > 0) return in_row(layer_ - 1, y_);
      return in_row(grid_.layers() - 1, y_) << 1 | (in_row(last_layer_, y_) >> last_bit_ & 1);
    } else if constexpr (Axis == kX) {
      const int next_i = place.i + (Step > 0 ? place.parity : place.parity - 1);
      const int end = Step > 0 ? grid_.x - 1 : 0;
      const Bits next = load(lattice + word({1 - place.parity, next_i}));
      const Mask wraps = x(place) == end;
      if (!any(wraps)) return next;
      return wraps ? splat<Bits>(lattice[row_ + grid_.column(grid_.x - 1 - end)]) : next;
    } else {
      const int end = Step > 0 ? grid_.y - 1 : 0;
      return in_row(layer_, y_ == end ? grid_.y - 1 - end : y_ + Step);
    }
  }

  /// Where J s is +1 for the neighbour one step away.
  template <int Axis, int Step>
  [[nodiscard]] HB_INLINE Bits pull(const std::uint32_t* spins, const std::uint32_t* bonds,
                                    Place place) const {
    const Bits around = neighbours<Axis, Step>(spins, place);
    if (bonds == nullptr) return around;
    const std::uint32_t* signs = bonds + Axis * grid_.words();
    return around ^ (Step > 0 ? load(signs + word(place)) : neighbours<Axis, Step>(signs, place));
  }

 private:
  [[nodiscard]] HB_INLINE int column(Place place) const {
    return place.parity * grid_.half_row() + place.i;
  }
  [[nodiscard]] HB_INLINE static Int x(Place place) {
    return 2 * count_from(place.i) + place.parity;
  }

  LatticeGrid grid_;
  int first_;
  int layer_;
  int y_;
  int last_bit_;  ///< Where the last z is.
  int last_layer_;
  std::uint32_t last_z_;  ///< Its bit, if it is in this row.
  std::uint32_t bits_;    ///< Those that are sites.
  std::int64_t row_;
};

/// Calls `body.template operator()<i>()` for i from 0 to Count - 1.
template <int Count, class Body>
HB_INLINE void for_each_constant(const Body& body) {
  if constexpr (Count > 0) {
    for_each_constant<Count - 1>(body);
    body.template operator()<Count - 1>();
  }
}

}  // namespace heatbath::HB_LANES
