#pragma once

#include <cstdint>

#include "kernels/portable.hpp"

namespace heatbath {

/// Where one draw of some observables goes, for each of many chains.
struct SeriesSums {
  double* batches;          ///< Sums: [batch][observable][chain]. Null if the draw is not kept.
  double* products;         ///< Sums over all draws: [i (i + 1) / 2 + j][chain] for j <= i.
  std::int64_t row_length;  ///< From one chain's sum to its next.
  int batch;

  /// The 2 x `batch` batches are full, and first merge in pairs.
  bool merges;
};

}  // namespace heatbath
