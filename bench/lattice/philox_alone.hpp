#pragma once

#include <cstdint>

#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// Enough to hide the latency of a round, and no more than is fastest.
inline constexpr int kBlocksAtOnce = kLanes == 1 ? 2 : 8;
inline constexpr int kProbeSteps = 256;
inline constexpr int kProbeTileBlocks = kBlocksAtOnce * kProbeSteps * kLanes;

/// Draws a tile's blocks as the rules do, and folds them so that the compiler can drop none.
HB_INLINE Bits fold_blocks(const Clock& clock, std::uint32_t tile) {
  const Random random(clock, Stream::lattice, 0, tile * kProbeSteps * kLanes);
  Bits folded{};
  HB_KEEP_ROLLED
  for (int step = 0; step < kProbeSteps; ++step) {
    const auto blocks = random.ahead(step * kLanes).blocks<kBlocksAtOnce>();
    HB_UNROLL
    for (const RandomWords& words : blocks) folded ^= words[0] ^ words[1] ^ words[2] ^ words[3];
  }
  return folded;
}

}  // namespace heatbath::HB_LANES
