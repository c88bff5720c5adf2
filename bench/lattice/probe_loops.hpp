#pragma once

#include <cstdint>

#include "kernels/jobs/streams.hpp"

namespace heatbath {

/// One thread's part of a Probe, as compiled for one instruction set. Each returns a checksum.
struct ProbeLoops {
  int blocks_a_tile;
  std::uint64_t (*draw_blocks)(const Clock& clock, std::uint32_t tile);
  std::uint64_t (*stream)(const std::uint32_t* words, std::int64_t count);
};

namespace scalar {
extern const ProbeLoops kProbeLoops;
}
namespace avx2 {
extern const ProbeLoops kProbeLoops;
}
namespace avx512 {
extern const ProbeLoops kProbeLoops;
}
namespace neon {
extern const ProbeLoops kProbeLoops;
}

}  // namespace heatbath
