// Compiled once for each instruction set.

#include "bench/lattice/probe_loops.hpp"

#include "bench/lattice/philox_alone.hpp"

namespace heatbath::HB_LANES {
namespace {

std::uint64_t draw_blocks(const Clock& clock, std::uint32_t tile) {
  return total(widen(fold_blocks(clock, tile)));
}

std::uint64_t stream(const std::uint32_t* words, std::int64_t count) {
  // A core fetches more from several places at once than from one.
  constexpr int kParts = 4;
  const std::int64_t part_size = count / kParts;
  Bits folded{};
  for (std::int64_t i = 0; i < part_size; i += kLanes) {
    HB_UNROLL
    for (int part = 0; part < kParts; ++part) folded ^= load(words + part * part_size + i);
  }
  return total(widen(folded));
}

}  // namespace

const ProbeLoops kProbeLoops{kProbeTileBlocks, &draw_blocks, &stream};

}  // namespace heatbath::HB_LANES
