// Noise leaves no quiet place where it has fallen, while a picture's own detail leaves many. So the
// noisy region is made of the large squares that hold no cell far quieter than the noise.

#include "host/denoise/noisy_region.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

#include "host/denoise/sheet.hpp"
#include "host/model/picture.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr int kSide = 8;         ///< Of a cell, in pixels.
constexpr int kReach = 2;        ///< From the middle of a square, in cells.
constexpr int kLeastCells = 24;  ///< Of noise alone, in a patch of the region.

/// Mean powers of Haar's wavelets, over the channels. White noise gives its variance. They are
/// NaN if a value is missing.
struct Cell {
  float finest = 0;    ///< The diagonal ones of 2 x 2 pixels.
  float detail = 0;    ///< All three of 4 x 4.
  float slant = 0;     ///< The product of those across and down 2 x 2, which is 0 for white noise.
  float kurtosis = 0;  ///< Of each channel's finest; 2.7 for normal noise.
  float brightness = 0;
  float greatest = -HUGE_VALF;

  /// Most detail has more power in the larger wavelets, a printed screen has far less, and stripes
  /// lean one way.
  [[nodiscard]] bool looks_white() const {
    return detail < 2 * finest && finest < 3 * detail && std::abs(slant) < finest / 2;
  }
};

/// Of four values, row by row: their sum, and their differences across, down and diagonally.
std::array<float, 4> haar(float a, float b, float c, float d) {
  return {(a + b + c + d) / 2, (a - b + c - d) / 2, (a + b - c - d) / 2, (a - b - c + d) / 2};
}

Cell cell_at(const PhotoView& view, int left, int top) {
  Cell cell;
  const float share = 1 / static_cast<float>(4 * view.channels());
  std::array<double, 3> squares{};
  std::array<double, 3> fourths{};
  for (int square = 0; square < 4 * view.channels(); ++square) {
    std::array<float, 4> sums{};
    for (int i = 0; i < 4; ++i) {
      const auto at = [&](int right, int down) {
        const float value = view.at(left + 4 * (square % 2) + 2 * (i % 2) + right,
                                    top + 4 * (square / 2 % 2) + 2 * (i / 2) + down, square / 4);
        cell.greatest = std::max(cell.greatest, value);
        return value;
      };
      const auto [sum, across, down, diagonal] = haar(at(0, 0), at(1, 0), at(0, 1), at(1, 1));
      sums[i] = sum;
      cell.finest += share / 4 * diagonal * diagonal;
      squares[square / 4] += diagonal * diagonal;
      fourths[square / 4] += std::pow(double{diagonal * diagonal}, 2);
      cell.slant += share / 4 * across * down;
    }
    const auto [sum, across, down, diagonal] = haar(sums[0], sums[1], sums[2], sums[3]);
    cell.detail += share / 3 * (across * across + down * down + diagonal * diagonal);
    cell.brightness += share / 4 * sum;
  }
  for (int c = 0; c < view.channels(); ++c) {
    if (squares[c] > 0)
      cell.kurtosis += static_cast<float>(64 * share * fourths[c] / (squares[c] * squares[c]));
  }
  return cell;
}

/// Those in every so many rows and columns.
std::vector<Cell> cells_of(const PhotoView& view, int step) {
  std::vector<Cell> cells;
  for (int top = 0; top + kSide <= view.height(); top += step * kSide) {
    for (int left = 0; left + kSide <= view.width(); left += step * kSide) {
      cells.push_back(cell_at(view, left, top));
    }
  }
  return cells;
}

/// The loudest white noise that many of the cells show.
class LoudNoise {
 public:
  /// Empty unless a twentieth of the cells show it and a tenth are quiet.
  static std::optional<LoudNoise> beside_quiet(const std::vector<Cell>& cells,
                                               double least_variance) {
    LoudNoise noise;
    std::vector<float> variances;
    for (const Cell& cell : cells) {
      if (cell.looks_white() && cell.finest > least_variance) variances.push_back(cell.finest);
      noise.black_ = std::fmin(noise.black_, cell.brightness);
      noise.white_ = std::max(noise.white_, cell.greatest);
    }
    if (variances.empty()) return {};
    const double loud = select_quantile(variances, 0.85);
    std::erase_if(variances, [&](float variance) { return 4 * variance < loud; });
    noise.variance_ = select_median(variances);

    std::vector<float> brightnesses;
    for (const Cell& cell : cells) {
      if (noise.is_alone_in(cell)) brightnesses.push_back(cell.brightness);
    }
    if (20 * brightnesses.size() < cells.size() || brightnesses.empty()) return {};
    noise.brightness_ = select_quantile(brightnesses, 0.25);
    const auto is_quiet = [&](const Cell& cell) { return noise.is_missing_from(cell); };
    if (10 * std::ranges::count_if(cells, is_quiet) < std::ssize(cells)) return {};
    return noise;
  }

  [[nodiscard]] bool may_be_in(const Cell& cell) const { return 3 * cell.finest > variance_; }

  [[nodiscard]] bool is_alone_in(const Cell& cell) const {
    return cell.looks_white() && may_be_in(cell) && cell.finest < 2 * variance_;
  }

  /// Of the variance. Dark cells may have less, and flat or clipped ones none, wherever they are.
  [[nodiscard]] double least_in(const Cell& cell) const {
    if (cell.finest + cell.detail == 0 || cell.greatest == white_) return 0;
    return variance_ * std::min((cell.brightness - black_) / (brightness_ - black_), 1.0);
  }

  /// By chance one noisy cell in 10,000 has under a sixth of the variance.
  [[nodiscard]] bool is_missing_from(const Cell& cell) const {
    return 6 * cell.finest < least_in(cell);
  }

 private:
  double variance_ = 0;
  double brightness_ = 0;  ///< A quarter of its cells are darker.
  float black_ = HUGE_VALF;
  float white_ = -HUGE_VALF;
};

/// 1 within reach of a value that is above 0, and 0 elsewhere.
Sheet grown(const Sheet& sheet, int reach) {
  Sheet result = sheet;
  result.for_each([&](int x, int y, float& value) {
    value = sheet.mean_round(x, y, reach, reach) > 0 ? 1 : 0;
  });
  return result;
}

/// Takes the cells of 1 that are joined to the first out of the sheet.
std::vector<int> take_patch(Sheet& sheet, int first) {
  std::vector<int> patch;
  const auto take = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= sheet.width || y >= sheet.height) return;
    if (std::exchange(sheet.at(x, y), 0) > 0) patch.push_back(y * sheet.width + x);
  };
  take(first % sheet.width, first / sheet.width);
  for (std::size_t done = 0; done < patch.size();) {
    const auto [y, x] = std::div(patch[done++], sheet.width);
    for (const int way : {-1, 1}) {
      take(x + way, y);
      take(x, y + way);
    }
  }
  return patch;
}

/// The roughest parts of a clean picture have no quiet cell either, but they are uneven, and seldom
/// white. In noise, 93% of the cells are loud enough, and a sixth hold nothing else; of those,
/// about half have less detail than finest power, and few have the long tails of impulses.
bool is_noise(const std::vector<int>& patch, const std::vector<Cell>& cells,
              const LoudNoise& noise) {
  int seen = 0;
  int loud = 0;
  int plain = 0;
  int level = 0;
  int peaked = 0;
  for (const int i : patch) {
    if (!(cells[i].finest > 0)) continue;
    ++seen;
    loud += 3 * cells[i].finest > noise.least_in(cells[i]) ? 1 : 0;
    if (!noise.is_alone_in(cells[i])) continue;
    ++plain;
    level += cells[i].detail < cells[i].finest ? 1 : 0;
    peaked += cells[i].kurtosis > 4 ? 1 : 0;
  }
  return loud > 0.93 * seen && plain >= std::max(seen / 6, kLeastCells) && level > 0.3 * plain &&
         peaked < 0.4 * plain;
}

/// 1 for the cells in the region, and 0 for the rest.
Sheet region_of(const PhotoView& view, const LoudNoise& noise) {
  const std::vector<Cell> cells = cells_of(view, 1);
  Sheet region(view.width() / kSide, view.height() / kSide);
  Sheet quiet = region;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    quiet.values[i] = noise.is_missing_from(cells[i]) ? 1 : 0;
  }
  Sheet middles = grown(quiet, kReach);
  for (float& value : middles.values) value = 1 - value;
  Sheet squares = grown(middles, kReach);
  // Loud cells next to them join, since squares cannot follow a curve.
  const Sheet beside = grown(squares, 1);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (noise.may_be_in(cells[i])) squares.values[i] = beside.values[i];
  }
  for (int first = 0; first < std::ssize(cells); ++first) {
    const std::vector<int> patch = take_patch(squares, first);
    if (!is_noise(patch, cells, noise)) continue;
    for (const int i : patch) region.values[i] = 1;
  }
  return region;
}

}  // namespace

std::vector<std::uint8_t> find_noisy_region(const PhotoView& view) {
  constexpr double kSampledPixels = 1 << 17;
  constexpr int kRim = 2;  // A quiet cell may have a row or two of noise.
  if (std::min(view.width(), view.height()) < kSide * (2 * kReach + 2)) return {};
  // Noise under 4.5 levels may be a clean photograph's own grain.
  const double least_variance = view.picture().depth == Depth::float32 ? 0 : 20;
  const auto noise =
      LoudNoise::beside_quiet(cells_of(view, view.step_for(kSampledPixels)), least_variance);
  if (!noise) return {};
  const Sheet region = region_of(view, *noise);
  if (std::ranges::max(region.values) == 0) return {};

  const auto inside = [&](int x, int y) {
    return region.at(std::clamp(x / kSide, 0, region.width - 1),
                     std::clamp(y / kSide, 0, region.height - 1));
  };
  std::vector<std::uint8_t> pixels;
  pixels.reserve(view.picture().pixels());
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      const float corners = inside(x - kRim, y - kRim) + inside(x + kRim, y - kRim) +
                            inside(x - kRim, y + kRim) + inside(x + kRim, y + kRim);
      pixels.push_back(corners > 0 ? 1 : 0);
    }
  }
  return pixels;
}

}  // namespace heatbath
