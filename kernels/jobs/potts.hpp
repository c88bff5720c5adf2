#pragma once

// Lattices of up to 256 labels, at one byte a site.

#include <array>
#include <cstdint>

#include "kernels/jobs/lattice.hpp"
#include "kernels/jobs/streams.hpp"

namespace heatbath {

inline constexpr int kLabelsAWord = 4;

/// V(a, b), the cost of two labels side by side.
struct PairCost {
  enum class Form { potts, linear, quadratic, table };

  /// The length of a row of the table is a multiple of this.
  static constexpr int kRowStep = 8;

  Form form;
  float cap;           ///< Of the first three forms; 1 for Potts.
  const float* table;  ///< Symmetric and not negative.
  int row_length;
};

/// One temperature.
struct LabelBath {
  /// exp(beta n) is ones[n % 8] x eights[n / 8].
  std::array<float, 8> ones;
  std::array<float, 8> eights;
  float beta;
};

struct LabelJob : StripJob {
  int labels;
  const float* unary;  ///< Null, or blocks of [label][slot].
  const LabelBath* baths;
  Stream stream;
  Clock clock;
};

/// Redraws the labels from exp(-coldness (unary + beta x pair costs)). A site's least unary cost is
/// 0, and an infinite one forbids the label.
struct DrawByCost : LabelJob {
  PairCost pair;
  float coldness;
};

/// The same for the Potts cost, with no exponential: `unary` holds exp(-cost). It is exact while
/// beta x degree is at most kStrongest, and takes at most 255 labels.
struct DrawPotts : LabelJob {
  static constexpr double kStrongest = 60;
};

/// Replaces unary costs with their weights for DrawPotts.
struct WeighCosts {
  static constexpr int kTileValues = 8192;

  float* values;
  std::int64_t count;  ///< A multiple of kMaxLanes.

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const { return ceil_div(count, kTileValues); }
};

/// Counts the sites of each label, and sums the pair costs.
struct CountPotts : CountingJob {
  int labels;
  PairCost pair;
  float units_a_cost;  ///< A power of two that leaves a word's costs below 2^18 units; Potts has 1.
  LatticeCounts counts;
};

/// Counts how often each site has each label. The job's lattices are one group, and the others that
/// it counts follow.
struct TallyLabels : StripJob {
  static constexpr int kMostRecent = 255;

  int labels;
  int first_group;
  int end_group;
  int chains;  ///< Later lattices only fill their group, and are left out.
  int parity;  ///< Only the chains of this parity count.

  std::uint32_t* recent;  ///< Blocks of [label], a byte for each slot.
  std::uint32_t* totals;  ///< Blocks of [label][slot]. If not null, `recent` is emptied into it.
};

/// A step of a Swendsen-Wang update of a Potts ferromagnet.
struct DrawClusters : StripJob {
  enum class Step { plant, join, relabel };

  /// As fractions of 2^32: that equal neighbours are joined, and that a field pins a site at 0.
  struct Bath {
    std::uint32_t join;
    std::uint32_t pin;
  };

  Step step;
  int labels;
  const Bath* baths;
  Stream stream;
  Clock clock;

  /// For each group, a forest whose every root is the least node of its tree. Node 0 is the
  /// field's, and node 4 (group_words - word) - slot a site's.
  std::uint32_t* parents;

  [[nodiscard]] HB_SHARED_INLINE static std::int64_t nodes(std::int64_t group_words) {
    return 1 + kLabelsAWord * group_words;
  }
};

}  // namespace heatbath
