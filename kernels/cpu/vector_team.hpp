#pragma once

#include <atomic>

#include "kernels/cpu/tile_workers.hpp"
#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

class VectorTeam {
 public:
  static constexpr std::size_t kRoom = sizeof(CpuScratch);
  static constexpr bool kTakesTurns = true;

  /// A rule that asks for no scratch may be given none.
  explicit VectorTeam(CpuScratch* scratch) : scratch_(scratch) {}

  template <class Body>
  void for_each(int count, const Body& body) const {
    for (int i = 0; i < count; i += kLanes) body(i);
  }

  void sync() const {}

  template <class T>
  [[nodiscard]] T& scratch() const {
    static_assert(sizeof(T) <= kRoom && alignof(T) <= alignof(CpuScratch));
    return *new (scratch_) T;
  }

  static void add(std::uint64_t& sum, const Tally& tally) {
    std::atomic_ref(sum).fetch_add(total(tally), std::memory_order_relaxed);
  }

 private:
  CpuScratch* scratch_;
};

}  // namespace heatbath::HB_LANES
