#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

namespace heatbath {

/// A hash set with open addressing. Unlike a tree it lies in one piece of memory, and unlike a
/// sorted list it changes as quickly for a hub's neighbours as for a few.
class VariableSet {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  /// In no particular order.
  [[nodiscard]] auto members() const {
    return slots_ | std::views::filter([](int slot) { return slot >= 0; });
  }

  [[nodiscard]] bool contains(int variable) const {
    return size_ > 0 && slots_[slot_of(variable)] == variable;
  }

  void insert(int variable) {
    if (contains(variable)) return;
    if (2 * used_ >= slots_.size()) rebuild();
    slots_[slot_of(variable)] = variable;
    ++size_;
    ++used_;
  }

  /// It must be a member.
  void erase(int variable) {
    slots_[slot_of(variable)] = kErased;
    if (--size_ < slots_.size() / 16) rebuild();
  }

 private:
  static constexpr int kFree = -1;
  static constexpr int kErased = -2;

  /// The variable's own, or the free one that it would take.
  [[nodiscard]] std::size_t slot_of(int variable) const {
    constexpr std::uint32_t kGoldenRatio = 0x9E3779B9;
    std::size_t slot = std::uint64_t{kGoldenRatio * variable} * slots_.size() >> 32;
    while (slots_[slot] != variable && slots_[slot] != kFree)
      slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void rebuild() {
    const std::size_t count = std::max<std::size_t>(std::bit_ceil(3 * size_), 8);
    for (const int slot : std::exchange(slots_, std::vector(count, kFree))) {
      if (slot >= 0) slots_[slot_of(slot)] = slot;
    }
    used_ = size_;
  }

  std::vector<int> slots_;
  std::size_t size_ = 0;
  std::size_t used_ = 0;  ///< Slots that are not free.
};

}  // namespace heatbath
