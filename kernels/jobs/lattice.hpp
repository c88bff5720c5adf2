#pragma once

// Lattices of any shape, as kernels see them. A word holds several sites of one lattice, each in a
// slot of 1 or 8 bits. Words lie in strips along which every neighbour is a constant distance away,
// so boundaries, seams and dimensions are all in tables. host/model/lattice_layout.hpp makes them.

#include <array>
#include <cstdint>

#include "kernels/portable.hpp"

namespace heatbath {

/// The neighbours in one direction of the sites of a word, which lie in at most two words.
struct Link {
  struct alignas(16) Part {
    std::int64_t offset;  ///< To the word.
    std::uint32_t turn;   ///< How far that word is rotated down.
    std::uint32_t mask;   ///< The slots that it then fills.
  };
  std::array<Part, 2> parts;

  /// The slots with a neighbour, which at an open boundary are not all.
  [[nodiscard]] HB_SHARED_INLINE std::uint32_t present() const {
    return parts[0].mask | parts[1].mask;
  }
};

/// What the words of a strip have in common.
struct Stencil {
  std::uint32_t sites;  ///< The slots that the strip stands for. Slots that are no site hold 0.

  /// No other strip shares the words, and every link is one word, as it lies, with no site missing.
  bool is_simple;
};

/// Consecutive words whose sites have one colour.
struct alignas(16) Strip {
  static constexpr int kMaxWords = 512;

  std::int64_t first;
  std::int16_t words;
  std::int16_t stencil;

  /// What a model keeps for each word is in blocks: a few rows of kMaxLanes values, which belong to
  /// as many words of one strip. This is the strip's first block.
  std::int32_t block;
};

/// Independent lattices of one shape. A group is `width` of them, interleaved word by word, so that
/// small lattices fill the lanes. Lanes may read kMaxLanes words past the end, and ignore them.
struct Lattices {
  std::uint32_t* words;
  std::int64_t group_words;  ///< A multiple of kMaxLanes.
  int width;                 ///< A factor of kMaxLanes.
  int groups;
  int groups_a_beta;  ///< The groups of one temperature are consecutive.

  /// The links of each stencil. Those of the first half lead forwards, and the others back.
  int degree;
  const Stencil* stencils;
  const Link* links;

  /// Where processes share the lattices: the first word's group and its place in that group, as one
  /// process would number them. They choose the random numbers and the temperature.
  int first_group;
  std::int64_t first_word;
};

/// Some strips of every group.
struct OnStrips {
  static constexpr int kMaxColours = 32;

  Lattices lattices;
  const Strip* strips;
  int count;
  int colour;  ///< Keeps apart the random numbers of strips that share words, if they use them
               ///< whole.
};

template <int TileStrips>
struct TiledStrips : OnStrips {
  static constexpr int kTileStrips = TileStrips;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_group() const { return ceil_div(count, kTileStrips); }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{lattices.groups} * tiles_a_group();
  }
};
using StripJob = TiledStrips<8>;

/// Its tiles are larger, since each ends by adding to totals that others share.
using CountingJob = TiledStrips<16>;

/// Whole-number sums over the sites of each lattice: [quantity][lattice].
struct LatticeCounts {
  /// The cost of the bonds is kBonds + kFine x kFineUnit, in a unit of the model's.
  static constexpr int kBonds = 0;
  static constexpr int kFine = 1;
  static constexpr float kFineUnit = 0x1p-18F;

  /// The sites with a label. Label 0 may be left uncounted, and one past the last counted too.
  [[nodiscard]] HB_SHARED_INLINE static constexpr int of_label(int label) { return 2 + label; }
  [[nodiscard]] HB_SHARED_INLINE static constexpr int quantities(int labels) {
    return of_label(labels + labels % 2);
  }

  std::int64_t* sums;
  std::int64_t lattices;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t& at(int quantity, std::int64_t lattice) const {
    return sums[quantity * lattices + lattice];
  }
};

}  // namespace heatbath
