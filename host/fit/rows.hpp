#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace heatbath {

/// Some variables' states in the same rows, each of which stands for some number of samples.
struct RowsView {
  std::vector<std::span<const int>> columns;
  std::span<const int> counts;

  [[nodiscard]] RowsView of(std::span<const int> variables) const;
};

struct Rows {
  std::vector<std::vector<int>> columns;
  std::vector<int> counts;

  [[nodiscard]] RowsView view() const { return {{columns.begin(), columns.end()}, counts}; }
};

/// Each distinct row once, in the order of first sight. None if there are more than `most`.
std::optional<Rows> distinct_rows(const RowsView& rows, std::size_t most);

}  // namespace heatbath
