#include "host/denoise/sheet.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {

float Sheet::mean_round(int x, int y, int reach_x, int reach_y) const {
  return heatbath::mean_round(x, y, reach_x, reach_y, width, height,
                              [&](int column, int row) { return at(column, row); });
}

bool Sheet::has_gaps() const {
  return std::ranges::any_of(values, [](float value) { return std::isnan(value); });
}

Sheet Sheet::halved() const {
  Sheet half((width + 1) / 2, (height + 1) / 2);
  half.for_each([&](int x, int y, float& value) { value = mean_round(2 * x, 2 * y, 1, 1); });
  return half;
}

float Sheet::doubled_at(int x, int y) const {
  const int right = std::min((x + 1) / 2, width - 1);
  const int below = std::min((y + 1) / 2, height - 1);
  return (at(x / 2, y / 2) + at(right, y / 2) + at(x / 2, below) + at(right, below)) / 4;
}

Sheet Sheet::blurred() const {
  Sheet result(width, height);
  std::vector<float> sums(width + 2);  // Of three rows, with the end columns repeated.
  for (int y = 0; y < height; ++y) {
    const int above = std::max(y - 1, 0);
    const int below = std::min(y + 1, height - 1);
    for (int x = 0; x < width; ++x) sums[x + 1] = at(x, above) + at(x, y) + at(x, below);
    sums.front() = sums[1];
    sums.back() = sums[width];
    for (int x = 0; x < width; ++x) result.at(x, y) = (sums[x] + sums[x + 1] + sums[x + 2]) / 9;
  }
  return result;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each halving
void Sheet::fill_gaps(float fallback) {
  if (!has_gaps()) return;
  if (values.size() == 1) {
    values[0] = fallback;
    return;
  }
  Sheet half = halved();
  half.fill_gaps(fallback);
  for_each([&](int x, int y, float& value) {
    if (std::isnan(value)) value = half.doubled_at(x, y);
  });
}

}  // namespace heatbath
