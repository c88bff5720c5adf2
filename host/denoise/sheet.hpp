#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace heatbath {

/// Of the `value(column, row)` within reach of (x, y) and inside the size; NaN if all are NaN.
template <class Value>
float mean_round(int x, int y, int reach_x, int reach_y, int width, int height,
                 const Value& value) {
  float sum = 0;
  float count = 0;
  for (int row = std::max(y - reach_y, 0); row <= std::min(y + reach_y, height - 1); ++row) {
    for (int i = std::max(x - reach_x, 0); i <= std::min(x + reach_x, width - 1); ++i) {
      const float term = value(i, row);
      if (std::isnan(term)) continue;
      sum += term;
      ++count;
    }
  }
  return count > 0 ? sum / count : NAN;
}

/// One channel's values on the host, row by row, with NaN in the gaps.
struct Sheet {
  Sheet(int columns, int rows)
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows) {}

  [[nodiscard]] float& at(int x, int y) { return values[y * width + x]; }
  [[nodiscard]] float at(int x, int y) const { return values[y * width + x]; }

  /// Of the values within reach of (x, y); NaN if all are gaps.
  [[nodiscard]] float mean_round(int x, int y, int reach_x, int reach_y) const;

  /// Calls `visit(x, y, value)`, which may change the value.
  template <class Visit>
  void for_each(const Visit& visit) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) visit(x, y, at(x, y));
    }
  }

  [[nodiscard]] bool has_gaps() const;

  /// mean_round() of 3 x 3 at every other row and column.
  [[nodiscard]] Sheet halved() const;

  /// Interpolates at (x, y) of the sheet that this is the half of.
  [[nodiscard]] float doubled_at(int x, int y) const;

  /// Each value is the mean of 3 x 3. There must be no gaps.
  [[nodiscard]] Sheet blurred() const;

  /// Fills each gap from the finest of a pyramid of means that reaches it, or else with `fallback`.
  void fill_gaps(float fallback);

  int width;
  int height;
  std::vector<float> values;
};

}  // namespace heatbath
