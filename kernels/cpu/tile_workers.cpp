// Compiled once for each instruction set.

#include "kernels/cpu/tile_workers.hpp"

#include <atomic>

#include "kernels/updates/updates.hpp"

namespace heatbath::HB_LANES {
namespace {

class VectorTeam {
 public:
  static constexpr bool kHasRoom = true;
  static constexpr bool kTakesTurns = true;

  explicit VectorTeam(CpuScratch& scratch) : scratch_(scratch) {}

  template <class Body>
  void for_each(int count, const Body& body) const {
    for (int i = 0; i < count; i += kLanes) body(i);
  }

  void sync() const {}

  template <class T>
  [[nodiscard]] T& scratch() const {
    static_assert(sizeof(T) <= sizeof(CpuScratch) && alignof(T) <= alignof(CpuScratch));
    return *new (&scratch_) T;
  }

  static void add(std::uint64_t& sum, const Tally& tally) {
    std::atomic_ref(sum).fetch_add(total(tally), std::memory_order_relaxed);
  }

 private:
  CpuScratch& scratch_;
};

template <class AnyJob>
[[gnu::flatten]] void work_tile(const void* job, int tile, CpuScratch& scratch) {
  work(*static_cast<const AnyJob*>(job), tile, VectorTeam(scratch));
}

template <class... Jobs>
constexpr TileWorkers workers_of(const std::variant<Jobs...>* /*list*/) {
  return {{&work_tile<Jobs>...}, &work_tile<ParameterChains>};
}

}  // namespace

const TileWorkers kTileWorkers = workers_of(static_cast<const Job*>(nullptr));

}  // namespace heatbath::HB_LANES
