#include "host/stats/sorted_draws.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace heatbath {
namespace {

struct Entry {
  std::uint32_t key;
  std::uint32_t place;
};

/// The leading bits of a number, as an integer that does not fall when the number rises.
std::uint32_t key_of(double value) {
  const auto bits = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32);
  return std::signbit(value) ? ~bits : bits | 1U << 31;
}

void radix_sort(std::vector<Entry>& entries) {
  constexpr int kDigitBits = 11;
  std::vector<Entry> sorted(entries.size());
  for (int shift = 0; shift < 32; shift += kDigitBits) {
    const auto digit = [shift](Entry entry) { return (entry.key >> shift) % (1U << kDigitBits); };
    std::vector<std::uint32_t> next(1U << kDigitBits);
    for (const Entry entry : entries) ++next[digit(entry)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const Entry entry : entries) sorted[next[digit(entry)]++] = entry;
    entries.swap(sorted);
  }
}

}  // namespace

SortedDraws sort_draws(std::span<const double> draws) {
  // Measured from one of them, few draws share a key however far they are from zero.
  std::vector<Entry> entries(draws.size());
  for (std::uint32_t i = 0; i < draws.size(); ++i) {
    entries[i] = {key_of(draws[i] - draws.back()), i};
  }
  radix_sort(entries);

  SortedDraws sorted{std::vector<double>(draws.size()), std::vector<std::uint32_t>(draws.size())};
  const auto fetch = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      sorted.places[i] = entries[i].place;
      sorted.values[i] = draws[entries[i].place];
    }
  };
  fetch(0, draws.size());
  for (std::size_t first = 0, end = 0; first < draws.size(); first = end) {
    while (end < draws.size() && entries[end].key == entries[first].key) ++end;
    if (std::is_sorted(sorted.values.data() + first, sorted.values.data() + end)) continue;
    std::sort(entries.data() + first, entries.data() + end,
              [&](Entry a, Entry b) { return draws[a.place] < draws[b.place]; });
    fetch(first, end);
  }
  return sorted;
}

double quantile(std::span<const double> sorted, double level) {
  const double position = level * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

}  // namespace heatbath
