#pragma once

#include <vector>

namespace heatbath {

/// One channel's values on the host, row by row, with NaN in the gaps.
struct Sheet {
  Sheet(int columns, int rows)
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows) {}

  [[nodiscard]] float& at(int x, int y) { return values[y * width + x]; }
  [[nodiscard]] float at(int x, int y) const { return values[y * width + x]; }

  /// Of the values within reach of (x, y); NaN if all are gaps.
  [[nodiscard]] float mean_round(int x, int y, int reach_x, int reach_y) const;

  /// Each value is the mean of 3 x 3. There must be no gaps.
  [[nodiscard]] Sheet blurred() const;

  /// Fills each gap from the finest of a pyramid of means that reaches it, or else with `fallback`.
  void fill_gaps(float fallback);

  int width;
  int height;
  std::vector<float> values;
};

}  // namespace heatbath
