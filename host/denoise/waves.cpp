#include "host/denoise/waves.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "host/stats/fourier.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr int kSide = BlockSpectra::kWideSide;

/// In cycles a side, in the order that Fourier gives them.
constexpr std::array<int, kSide> kFrequencies{0, 8,  4, -4, 2, -6, 6, -2,
                                              1, -7, 5, -3, 3, -5, 7, -1};

/// Hann's window, which keeps a wave to 4 x 4 frequencies. Its squares sum to 1.
const auto kWindow = [] {
  std::array<double, kSide> window{};
  for (int i = 0; i < kSide; ++i) {
    const double sine = std::sin(std::numbers::pi * (i + 0.5) / kSide);
    window[i] = sine * sine / std::sqrt(0.375 * kSide);
  }
  return window;
}();

/// The power of each pair of frequencies. White noise gives each its variance, on average.
using Periodogram = std::vector<float>;

Periodogram periodogram_of(const BlockSpectra::WideSamples& deviations) {
  static const Fourier fourier(kSide);
  std::array<Complex, std::size_t{kSide} * kSide> square;
  for (int i = 0; i < kSide * kSide; ++i) {
    square[i] = {kWindow[i % kSide] * kWindow[i / kSide] * deviations[i], 0};
  }
  fourier.forward_square(square);
  Periodogram powers;
  powers.reserve(square.size());
  for (const auto [re, im] : square) powers.push_back(static_cast<float>(re * re + im * im));
  return powers;
}

/// Those round at most so many of the blocks.
std::vector<Periodogram> periodograms_of(const BlockSpectra& spectra, std::span<const int> blocks,
                                         const Colour& mix, std::size_t most) {
  std::vector<Periodogram> periodograms;
  for (std::size_t i = 0; i < blocks.size(); i += 1 + blocks.size() / most) {
    if (const auto deviations = spectra.surroundings(blocks[i], mix)) {
      periodograms.push_back(periodogram_of(*deviations));
    }
  }
  return periodograms;
}

/// Wavelengths from 3 to 7 pixels, as u^2 + v^2.
constexpr int kLeastSquare = 5;
constexpr int kGreatestSquare = 26;

/// Calls `visit(u, v, power)` for each of them.
template <class Visit>
void for_each_middle_wave(const Periodogram& powers, const Visit& visit) {
  for (int i = 0; i < kSide * kSide; ++i) {
    const int u = kFrequencies[i / kSide];
    const int v = kFrequencies[i % kSide];
    if (u * u + v * v >= kLeastSquare && u * u + v * v <= kGreatestSquare) visit(u, v, powers[i]);
  }
}

}  // namespace

double variance_between_waves(const BlockSpectra& spectra, std::span<const int> blocks,
                              const Colour& mix) {
  // The powers of noise are exponential, so a quarter lie under log(4 / 3) of its variance.
  // Whatever is added to it only raises that quantile.
  std::vector<double> variances;
  for (Periodogram& powers : periodograms_of(spectra, blocks, mix, 16)) {
    variances.push_back(select_quantile(powers, 0.25) / 0.2877);
  }
  return variances.empty() ? HUGE_VAL : select_median(variances);
}

/// For each block it is the length of the mean of exp(2 i angle) over the waves, each weighed by
/// its power beside the usual one of that wave and its mirror image. So a direction along the rows
/// or the columns does not count if all the blocks share it, as with the noise of video and
/// scanners.
double directedness(const BlockSpectra& spectra, std::span<const int> blocks, const Colour& mix) {
  const std::vector<Periodogram> periodograms = periodograms_of(spectra, blocks, mix, 512);
  std::array<std::array<double, kSide / 2>, kSide / 2> sums{};
  for (const Periodogram& powers : periodograms) {
    double all = 1e-9;  // Each block has an equal say, or one with an edge would speak for all.
    for_each_middle_wave(powers, [&](int /*u*/, int /*v*/, double power) { all += power; });
    for_each_middle_wave(powers, [&](int u, int v, double power) {
      const int mirrors = u * v == 0 ? 1 : 2;
      sums[std::abs(u)][std::abs(v)] += power / (all * mirrors);
    });
  }
  double sum = 0;
  for (const Periodogram& powers : periodograms) {
    Complex turn{};
    double all = 0;
    for_each_middle_wave(powers, [&](int u, int v, double power) {
      const double weight = power > 0 ? power / sums[std::abs(u)][std::abs(v)] : 0;
      turn.re += weight * (u * u - v * v) / (u * u + v * v);
      turn.im += weight * 2 * u * v / (u * u + v * v);
      all += weight;
    });
    if (all > 0) sum += std::sqrt(turn.re * turn.re + turn.im * turn.im) / all;
  }
  return sum / std::max(static_cast<double>(periodograms.size()), 1.0);
}

}  // namespace heatbath
