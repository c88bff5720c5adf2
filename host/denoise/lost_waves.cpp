#include "host/denoise/lost_waves.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "host/stats/fourier.hpp"

namespace heatbath {
namespace {

constexpr int kSide = 32;
constexpr int kStep = kSide / 2;
using Square = std::array<Complex, std::size_t{kSide} * kSide>;

/// Powers, over the noise's. Noise gives one window in 2,000 a wave that is sure.
constexpr double kSurePower = 14;
constexpr double kPowerLeftToNoise = 5;

/// Its squares sum to 1 where two windows overlap.
const auto kWindow = [] {
  std::array<double, kSide> window{};
  for (int i = 0; i < kSide; ++i) window[i] = std::sin(std::numbers::pi * (i + 0.5) / kSide);
  return window;
}();

/// Whether a place in a spectrum, which is in bit-reversed order, has the frequency 0 or +-1.
constexpr bool is_near_axis(int i) { return i == 0 || i == kSide / 2 || i == kSide - 1; }

/// Calls `visit(x, y, weight, index in the square)` for the pixels of a sheet under a window.
template <class Visit>
void under_window(const Sheet& sheet, int column, int row, const Visit& visit) {
  const int left = kStep * (column - 1);
  const int top = kStep * (row - 1);
  for (int j = std::max(-top, 0); j < std::min(kSide, sheet.height - top); ++j) {
    for (int i = std::max(-left, 0); i < std::min(kSide, sheet.width - left); ++i) {
      visit(left + i, top + j, kWindow[i] * kWindow[j], j * kSide + i);
    }
  }
}

/// Shrinks each wave by the share of its power that may be noise. Returns whether any is sure.
bool keep_strong(Square& spectrum) {
  bool is_sure = false;
  for (int i = 0; i < kSide * kSide; ++i) {
    auto& [re, im] = spectrum[i];
    const double power = (re * re + im * im) / (kStep * kStep);
    const bool counts =
        power > kPowerLeftToNoise && !is_near_axis(i / kSide) && !is_near_axis(i % kSide);
    const double share = counts ? 1 - kPowerLeftToNoise / power : 0;
    is_sure |= counts && power > kSurePower;
    re *= share;
    im *= share;
  }
  return is_sure;
}

}  // namespace

/// Most of a picture has none, so the search starts at one window in 16 and spreads from each find.
Sheet lost_waves(const Sheet& residuals, const Sheet& variance) {
  static const Fourier fourier(kSide);
  Sheet waves(residuals.width, residuals.height);
  Sheet tried((residuals.width - 1) / kStep + 2, (residuals.height - 1) / kStep + 2);
  std::vector<std::pair<int, int>> waiting;
  const auto add = [&](int column, int row) {
    if (column < 0 || row < 0 || column >= tried.width || row >= tried.height) return;
    if (std::exchange(tried.at(column, row), 1) == 0) waiting.emplace_back(column, row);
  };
  for (int row = 1; row < tried.height; row += 4) {
    for (int column = 1; column < tried.width; column += 4) add(column, row);
  }
  while (!waiting.empty()) {
    const auto [column, row] = waiting.back();
    waiting.pop_back();
    Square square{};
    under_window(residuals, column, row, [&](int x, int y, double weight, int i) {
      square[i].re = weight * residuals.at(x, y) / std::sqrt(variance.at(x, y));
    });
    fourier.forward_square(square);
    if (!keep_strong(square)) continue;
    fourier.backward_square(square);
    under_window(waves, column, row, [&](int x, int y, double weight, int i) {
      waves.at(x, y) += static_cast<float>(weight * square[i].re * std::sqrt(variance.at(x, y)) /
                                           (kSide * kSide));
    });
    for (int i = 0; i < 9; ++i) add(column + i % 3 - 1, row + i / 3 - 1);
  }
  return waves;
}

}  // namespace heatbath
