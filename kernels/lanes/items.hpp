#pragma once

// For the little work that has no form over lanes: doubles, and pointers to chase.

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>

#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

/// Calls `body(i)` for each i in [0, count), one value at a time.
template <class Team, class Body>
HB_INLINE void for_each_item(const Team& team, int count, const Body& body) {
  team.for_each(ceil_div(count, kMaxLanes) * kMaxLanes, [&](int first) {
    for (int i = first; i < first + kLanes && i < count; ++i) body(i);
  });
}

using LaneWords = std::array<std::uint32_t, kLanes>;
HB_INLINE LaneWords words_of(Bits x) {
  LaneWords words;
  store(words.data(), x);
  return words;
}

/// The place of the lowest set bit of a word that has one.
HB_INLINE std::uint32_t lowest_bit(std::uint64_t word) {
#ifdef __CUDACC__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

// Words that other teams use at the same time. No order is promised between two words.
#ifdef __CUDACC__
HB_INLINE std::uint32_t peek(std::uint32_t& word) { return __ldcv(&word); }
HB_INLINE void poke(std::uint32_t& word, std::uint32_t value) { __stcg(&word, value); }
HB_INLINE bool replace(std::uint32_t& word, std::uint32_t old, std::uint32_t value) {
  return atomicCAS(&word, old, value) == old;
}
HB_INLINE void add_at_once(std::int64_t& sum, std::int64_t term) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), term);
}
HB_INLINE void add_at_once(std::uint32_t& sum, std::uint32_t term) { atomicAdd(&sum, term); }
#else
HB_INLINE std::uint32_t peek(std::uint32_t& word) {
  return std::atomic_ref(word).load(std::memory_order_relaxed);
}
HB_INLINE void poke(std::uint32_t& word, std::uint32_t value) {
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
}
HB_INLINE bool replace(std::uint32_t& word, std::uint32_t old, std::uint32_t value) {
  return std::atomic_ref(word).compare_exchange_strong(old, value, std::memory_order_relaxed);
}
template <class Whole>
HB_INLINE void add_at_once(Whole& sum, Whole term) {
  std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
}
#endif

template <class Whole>
HB_INLINE void add_shared(Whole& sum, std::type_identity_t<Whole> term, bool is_shared) {
  if (is_shared) {
    add_at_once(sum, term);
  } else {
    sum += term;
  }
}

}  // namespace heatbath::HB_LANES
