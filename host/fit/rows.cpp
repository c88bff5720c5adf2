#include "host/fit/rows.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace heatbath {

RowsView RowsView::of(std::span<const int> variables) const {
  RowsView part{.counts = counts};
  for (const int variable : variables) part.columns.push_back(columns[variable]);
  return part;
}

namespace {

/// Rows are hashed so many at a time, since a column is quick to read only along its length.
constexpr std::size_t kBlockRows = 1024;

void hash_block(const RowsView& rows, std::size_t first, std::vector<std::uint64_t>& hashes) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  hashes.assign(std::min(kBlockRows, rows.counts.size() - first), 0);
  for (const std::span<const int> column : rows.columns) {
    for (std::size_t row = first; std::uint64_t & hash : hashes)
      hash = (std::rotl(hash, 5) ^ column[row++]) * kGoldenRatio;
  }
}

}  // namespace

std::optional<Rows> distinct_rows(const RowsView& rows, std::size_t most) {
  constexpr int kFree = -1;
  const auto bits = std::bit_width(most) + 1;
  std::vector<int> slots(std::size_t{1} << bits, kFree);  // Open addressing, under half full.
  std::vector<std::size_t> firsts;
  std::vector<std::uint64_t> hashes;
  Rows distinct;
  for (std::size_t row = 0; row < rows.counts.size(); ++row) {
    if (row % kBlockRows == 0) hash_block(rows, row, hashes);
    const auto differs_from = [&](std::size_t first) {
      return std::ranges::any_of(rows.columns,
                                 [&](auto states) { return states[row] != states[first]; });
    };
    std::size_t slot = hashes[row % kBlockRows] >> (64 - bits);
    while (slots[slot] != kFree && differs_from(firsts[slots[slot]]))
      slot = (slot + 1) & (slots.size() - 1);
    if (slots[slot] == kFree) {
      if (firsts.size() == most) return std::nullopt;
      slots[slot] = static_cast<int>(firsts.size());
      firsts.push_back(row);
      distinct.counts.push_back(0);
    }
    distinct.counts[slots[slot]] += rows.counts[row];
  }
  for (const auto& column : rows.columns) {
    std::vector<int>& states = distinct.columns.emplace_back(firsts.size());
    std::ranges::transform(firsts, states.begin(), [&](std::size_t row) { return column[row]; });
  }
  return distinct;
}

}  // namespace heatbath
