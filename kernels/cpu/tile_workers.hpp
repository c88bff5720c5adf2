#pragma once

#include <array>
#include <cstddef>
#include <variant>

#include "kernels/jobs/jobs.hpp"

namespace heatbath {

struct alignas(64) CpuScratch {
  std::array<std::byte, std::size_t{448} << 10> bytes;
};

/// Works one tile of a job, whose type the caller knows.
using TileWorker = void (*)(const void* job, int tile, CpuScratch& scratch);

/// The rules as compiled for one instruction set.
struct TileWorkers {
  std::array<TileWorker, std::variant_size_v<Job>> jobs;
  TileWorker riders;
};

namespace scalar {
extern const TileWorkers kTileWorkers;
}
namespace avx2 {
extern const TileWorkers kTileWorkers;
}
namespace avx512 {
extern const TileWorkers kTileWorkers;
}
namespace neon {
extern const TileWorkers kTileWorkers;
}

}  // namespace heatbath
