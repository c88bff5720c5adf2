#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace heatbath {

/// Variables by a score that may change: the lowest first, and among equals the lowest index.
template <class Score>
class VariableQueue {
 public:
  explicit VariableQueue(std::size_t variables) : places_(variables, kAbsent) {}

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] int first() const { return heap_.front().second; }

  /// Adds the variable if it is not there.
  void set(int variable, const Score& score) {
    if (places_[variable] == kAbsent) {
      places_[variable] = static_cast<int>(heap_.size());
      heap_.emplace_back();
    }
    settle({score, variable}, places_[variable]);
  }

  void remove(int variable) {
    const std::size_t place = std::exchange(places_[variable], kAbsent);
    const Entry last = heap_.back();
    heap_.pop_back();
    if (place < heap_.size()) settle(last, place);
  }

 private:
  using Entry = std::pair<Score, int>;

  static constexpr int kAbsent = -1;

  /// Each level of a large heap misses the cache, and this halves a binary heap's levels.
  static constexpr std::size_t kChildren = 4;

  /// Moves a hole up or down to where the entry belongs.
  void settle(const Entry& entry, std::size_t hole) {
    const auto fill_from = [&](std::size_t place) {
      put(heap_[place], hole);
      hole = place;
    };
    while (hole > 0 && entry < heap_[(hole - 1) / kChildren]) fill_from((hole - 1) / kChildren);
    for (std::size_t child = 0; (child = kChildren * hole + 1) < heap_.size();) {
      std::size_t least = child;
      for (std::size_t next = child + 1; next < child + kChildren && next < heap_.size(); ++next) {
        if (heap_[next] < heap_[least]) least = next;
      }
      if (!(heap_[least] < entry)) break;
      fill_from(least);
    }
    put(entry, hole);
  }

  void put(const Entry& entry, std::size_t place) {
    heap_[place] = entry;
    places_[entry.second] = static_cast<int>(place);
  }

  std::vector<Entry> heap_;
  std::vector<int> places_;
};

}  // namespace heatbath
