#include "host/denoise/sheet.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {

float Sheet::mean_round(int x, int y, int reach_x, int reach_y) const {
  float sum = 0;
  float count = 0;
  for (int row = std::max(y - reach_y, 0); row <= std::min(y + reach_y, height - 1); ++row) {
    for (int i = std::max(x - reach_x, 0); i <= std::min(x + reach_x, width - 1); ++i) {
      if (std::isnan(at(i, row))) continue;
      sum += at(i, row);
      ++count;
    }
  }
  return count > 0 ? sum / count : NAN;
}

Sheet Sheet::blurred() const {
  Sheet result(width, height);
  for (int y = 0; y < height; ++y) {
    const auto column = [&](int x) {
      return at(x, std::max(y - 1, 0)) + at(x, y) + at(x, std::min(y + 1, height - 1));
    };
    for (int x = 0; x < width; ++x) {
      result.at(x, y) =
          (column(std::max(x - 1, 0)) + column(x) + column(std::min(x + 1, width - 1))) / 9;
    }
  }
  return result;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each halving
void Sheet::fill_gaps(float fallback) {
  if (std::ranges::none_of(values, [](float value) { return std::isnan(value); })) return;
  if (values.size() == 1) {
    values[0] = fallback;
    return;
  }
  Sheet half((width + 1) / 2, (height + 1) / 2);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) half.at(x, y) = mean_round(2 * x, 2 * y, 1, 1);
  }
  half.fill_gaps(fallback);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!std::isnan(at(x, y))) continue;
      const int right = std::min((x + 1) / 2, half.width - 1);
      const int below = std::min((y + 1) / 2, half.height - 1);
      at(x, y) = (half.at(x / 2, y / 2) + half.at(right, y / 2) + half.at(x / 2, below) +
                  half.at(right, below)) /
                 4;
    }
  }
}

}  // namespace heatbath
