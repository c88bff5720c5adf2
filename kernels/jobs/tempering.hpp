#pragma once

#include <cstdint>

#include "kernels/jobs/replicas.hpp"

namespace heatbath {

/// Offers each chain's replicas at two neighbouring betas a Metropolis swap, for every other pair.
/// It serves lattices, whose depth is 1, and Replicas, whose width is kMaxLanes.
struct SwapReplicas {
  static constexpr int kTileWords = 1024;

  std::uint32_t* words;
  std::int64_t group_words;
  int width;
  int depth;
  int groups;
  int groups_a_beta;
  int groups_before;  ///< This and the next are as in Replicas.
  int groups_elsewhere;

  int first_pair;  ///< 0 or 1. Pair p is betas p and p + 1.
  const double* betas;
  const double* energies;
  std::uint32_t* swaps;  ///< How many each replica has made with the next beta's.
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE int tiles_a_group() const {
    return static_cast<int>(ceil_div(group_words, kTileWords));
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    const int pairs = (groups / groups_a_beta - first_pair) / 2;
    return std::int64_t{pairs} * groups_a_beta * tiles_a_group();
  }
};

}  // namespace heatbath
