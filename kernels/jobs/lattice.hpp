#pragma once

#include <array>
#include <cstdint>

#include "kernels/jobs/streams.hpp"
#include "kernels/jobs/thresholds.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// The layout of an Ising lattice at one bit a spin. The z axis is folded into the bits of a word:
/// z = bit x layers + layer. So the neighbours of a word are whole words, and only the first and
/// the last layer shift. A row (layer, y) holds its even x, then its odd x. Bits past the end are
/// zero.
struct LatticeGrid {
  static constexpr int kWordBits = 32;
  static constexpr int kSegmentWords = 128;  ///< Half a row is worked in segments of this.
  static constexpr int kTileSegments = 8;

  int dimensions;  ///< 1 has z alone, 2 adds x, and 3 adds y. The others have length 1.
  int x;
  int y;
  int z;
  bool periodic;

  /// Even, so that a word's sites have one colour.
  [[nodiscard]] HB_SHARED_INLINE int layers() const { return 2 * ceil_div(z, 2 * kWordBits); }
  [[nodiscard]] HB_SHARED_INLINE int half_row() const { return ceil_div(x, 2); }
  [[nodiscard]] HB_SHARED_INLINE int segments_a_row() const {
    return ceil_div(half_row(), kSegmentWords);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t segments() const {
    return std::int64_t{layers()} * y * segments_a_row();
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t row(int layer, int at_y) const {
    return (std::int64_t{layer} * y + at_y) * 2 * half_row();
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t words() const { return row(layers(), 0); }

  /// The place in a row of the word at this x.
  [[nodiscard]] HB_SHARED_INLINE int column(int at_x) const {
    return at_x % 2 * half_row() + at_x / 2;
  }

  /// A periodic axis of odd length joins two sites of one colour. The later is on the seam.
  [[nodiscard]] HB_SHARED_INLINE bool has_seam(int length) const {
    return periodic && length % 2 == 1 && length > 1;
  }
  [[nodiscard]] HB_SHARED_INLINE bool has_seams() const {
    return has_seam(x) || has_seam(y) || has_seam(z);
  }
};

/// Some lattices of one shape, one after another. Lanes may read kMaxLanes words past either end of
/// the spins and of the bonds, and ignore them.
struct Lattices {
  LatticeGrid grid;
  int count;
  std::uint32_t* spins;  ///< A set bit is +1.

  /// Null, or for the axes z, x and y in turn, whether the bond to the next site is -1.
  const std::uint32_t* bonds;
};

/// The heat bath at one temperature. Class v is for a neighbour sum of v - 2 dimensions.
struct HeatBath {
  Thresholds unlikely;  ///< The probability of the class's less likely spin.
  std::array<std::uint32_t, Thresholds::kClasses> likely;  ///< All ones where +1 is the likelier.
};

/// Redraws one class of every lattice: the sites of a checkerboard colour that lie on an even, or
/// on an odd, number of seams.
struct DrawLattice {
  static constexpr const char* kName = "lattice";

  Lattices lattices;
  int colour;
  bool on_seam;
  bool has_field;
  const HeatBath* baths;
  int lattices_a_bath;
  Stream stream;
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return ceil_div(lattices.count * lattices.grid.segments(), LatticeGrid::kTileSegments);
  }
};

/// The same for the commonest model, whose rule is compiled with no test for the others: periodic,
/// with even sides, no field and no bonds.
struct DrawPlainLattice : DrawLattice {};

struct LatticeCounts {
  std::uint64_t up_spins;
  std::uint64_t broken_bonds;  ///< Those with J s s' = -1.
};

/// Adds to the counts of each lattice.
struct CountLattice {
  static constexpr const char* kName = "lattice counts";

  Lattices lattices;
  LatticeCounts* counts;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_lattice() const {
    return static_cast<int>(ceil_div(lattices.grid.segments(), LatticeGrid::kTileSegments));
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{lattices.count} * tiles_a_lattice();
  }
};

/// A lattice job whose rule is compiled for one number of dimensions.
template <class LatticeJob, int Dimensions>
struct InDimensions : LatticeJob {};

}  // namespace heatbath
