#pragma once

#include <algorithm>
#include <cstdint>

namespace heatbath {

/// The numbers from `first` up to but not including `end`.
struct IndexRange {
  /// One of `parts` that differ in size by at most 1.
  static IndexRange part_of(std::int64_t whole, int part, int parts) {
    return {whole * part / parts, whole * (part + 1) / parts};
  }

  [[nodiscard]] std::int64_t size() const { return end - first; }
  [[nodiscard]] bool has(std::int64_t number) const { return number >= first && number < end; }
  [[nodiscard]] IndexRange within(const IndexRange& other) const {
    return {std::clamp(first, other.first, other.end), std::clamp(end, other.first, other.end)};
  }

  std::int64_t first;
  std::int64_t end;
};

}  // namespace heatbath
