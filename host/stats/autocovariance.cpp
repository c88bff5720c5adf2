#include "host/stats/autocovariance.hpp"

#include <algorithm>
#include <bit>

#include "host/stats/fourier.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

/// Stretches of a piece, which its end may cut short.
struct Windows {
  std::int64_t first;
  std::int64_t stride;
  std::int64_t length;
};

void load(std::span<const double> piece, double centre, std::int64_t start, std::int64_t length,
          double Complex::*part, std::span<Complex> points) {
  const std::int64_t count = std::min(length, std::ssize(piece) - start);
  for (std::int64_t i = 0; i < count; ++i) points[i].*part = piece[start + i] - centre;
}

/// The sums of x(t) x(t + lag) within windows, from their summed power spectra. Two pieces share a
/// transform: the real part of the autocovariance of x + i y is the sum of those of x and y.
std::vector<double> lagged_products(const Chains& chains, Windows windows, std::int64_t lags,
                                    std::optional<double> centre) {
  const std::size_t size = std::bit_ceil(static_cast<std::size_t>(windows.length + lags));
  const Fourier fourier(size);
  std::vector<Complex> points(size);
  std::vector<double> sums(size);
  for (std::int64_t piece = 0; piece < chains.pieces(); piece += 2) {
    const auto x = chains.piece(piece);
    const auto y = piece + 1 < chains.pieces() ? chains.piece(piece + 1) : x.first(0);
    const double x_centre = centre ? *centre : mean_of(x);
    const double y_centre = centre || y.empty() ? x_centre : mean_of(y);
    for (std::int64_t start = windows.first; start < std::ssize(x); start += windows.stride) {
      load(x, x_centre, start, windows.length, &Complex::re, points);
      load(y, y_centre, start, windows.length, &Complex::im, points);
      fourier.forward(points);
      for (std::size_t i = 0; i < size; ++i) {
        sums[i] += points[i].re * points[i].re + points[i].im * points[i].im;
        points[i] = {};
      }
    }
  }
  for (std::size_t i = 0; i < size; ++i) points[i].re = sums[i] / static_cast<double>(size);
  fourier.backward(points);
  sums.resize(lags);
  for (std::int64_t lag = 0; lag < lags; ++lag) sums[lag] = points[lag].re;
  return sums;
}

/// Windows that overlap by `lags` hold every product, and those within an overlap twice.
std::vector<double> first_lagged_products(const Chains& chains, std::int64_t lags,
                                          std::optional<double> centre) {
  const std::int64_t stride = 6 * lags;
  std::vector<double> sums = lagged_products(chains, {0, stride, stride + lags}, lags, centre);
  const std::vector<double> doubled = lagged_products(chains, {stride, stride, lags}, lags, centre);
  for (std::int64_t lag = 0; lag < lags; ++lag) sums[lag] -= doubled[lag];
  return sums;
}

}  // namespace

std::vector<double> autocovariances(const Chains& chains, std::int64_t lags,
                                    std::optional<double> centre) {
  const std::int64_t length = chains.piece_length();
  std::vector<double> sums = length > 16 * lags
                                 ? first_lagged_products(chains, lags, centre)
                                 : lagged_products(chains, {0, length, length}, length, centre);
  for (double& sum : sums) sum /= static_cast<double>(chains.size());
  return sums;
}

}  // namespace heatbath
