#pragma once

#include <cstdint>

#include "kernels/jobs/parameters.hpp"
#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// The layout of a lattice at one bit a site. Site (x, y) is in quarter 2 (y % 2) + x % 2, where
/// it is bit x / 2 of row y / 2. So its neighbours are at the same bit or the next, and in the
/// same row or the next, of two other quarters. Spare bits and rows of zeros lie all round.
struct SpinGrid {
  static constexpr int kQuarters = 4;
  static constexpr int kWordBits = 32;

  int width;
  int height;

  [[nodiscard]] HB_SHARED_INLINE int row_words() const {
    return ceil_div(ceil_div(width, 2) + 1, kWordBits);
  }
  /// The words of a quarter that are swept.
  [[nodiscard]] HB_SHARED_INLINE int words() const {
    return ceil_div(ceil_div(height, 2) * row_words(), kMaxLanes) * kMaxLanes;
  }
  [[nodiscard]] HB_SHARED_INLINE int start(int quarter) const {
    return quarter * (words() + row_words()) + row_words();
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t size() const { return start(kQuarters); }

  [[nodiscard]] HB_SHARED_INLINE int word(int x, int y) const {
    return start(y % 2 * 2 + x % 2) + y / 2 * row_words() + x / 2 / kWordBits;
  }
  [[nodiscard]] HB_SHARED_INLINE static int bit(int x) { return x / 2 % kWordBits; }
};

/// For every site of every replica a count, stored one bit plane after another, lowest first.
struct BitCounters {
  std::uint32_t* words = nullptr;  ///< [replica][plane][word]. Null when not observed.
  int planes = 0;
};

/// Redraws one checkerboard colour of some replicas of a two-colour picture, from
/// p(s) ~ exp(-2 J broken bonds + logit(flip rate) sites that differ from the data).
struct DrawSpins {
  static constexpr const char* kName = "spins";
  static constexpr int kTileWords = 256;

  /// Each replica's parameters: the log odds of a flip, and -4 J.
  static constexpr int kFlips = 0;
  static constexpr int kBonds = 1;
  static constexpr int kParameters = 2;

  SpinGrid grid;
  int colour;  ///< 0 and then 1, which also counts the broken bonds.
  int first_replica;
  int replicas;
  std::uint32_t* spins;
  const std::uint32_t* data;
  const std::uint32_t* inside;  ///< Set for the bits that are sites.
  Parameter* parameters;
  BitCounters flip_counts;  ///< How often each site has differed from the data.
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_quarter() const {
    return ceil_div(grid.words(), kTileWords);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{2} * replicas * tiles_a_quarter();
  }
};

}  // namespace heatbath
