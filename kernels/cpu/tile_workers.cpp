// Compiled once for each instruction set.

#include "kernels/cpu/tile_workers.hpp"

#include "kernels/cpu/vector_team.hpp"
#include "kernels/updates/updates.hpp"

namespace heatbath::HB_LANES {
namespace {

template <class AnyJob>
[[gnu::flatten]] void work_tile(const void* job, int tile, CpuScratch& scratch) {
  work(*static_cast<const AnyJob*>(job), tile, VectorTeam(&scratch));
}

template <class... Jobs>
constexpr TileWorkers workers_of(const std::variant<Jobs...>* /*list*/) {
  return {{&work_tile<Jobs>...}, &work_tile<ParameterChains>};
}

}  // namespace

const TileWorkers kTileWorkers = workers_of(static_cast<const Job*>(nullptr));

}  // namespace heatbath::HB_LANES
