#pragma once

// What the flattest of a photograph's blocks show, in each band of brightness.

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "host/denoise/block_spectra.hpp"

namespace heatbath {

inline constexpr double kFlattest = 0.15;

/// The blocks by their brightness, and in each band from the flattest.
class Bands {
 public:
  /// `luma` is the mix of the channels that makes the brightness.
  Bands(const BlockSpectra& spectra, const PhotoRange& range, const Colour& luma);

  /// The root mean power of some frequencies, out of 255, over the blocks that are ranked between
  /// two shares from the flattest. Each half of the coefficients is ranked by the other half, so
  /// that on pure noise the choice leaves no bias. It is 0 if there is nothing to measure.
  [[nodiscard]] PerBand amplitudes(Frequencies ring, const Power& power, double from_share = 0,
                                   double to_share = kFlattest) const;

  /// Those of the very flattest blocks, held under a sensor's noise: a band of nothing but texture
  /// then counts for no more than the others allow.
  [[nodiscard]] PerBand least_amplitudes(Frequencies ring, const Power& power) const;

  /// The mean over the blocks of `term(band)`.
  template <class Term>
  [[nodiscard]] double mean(const Term& term) const {
    double sum = 0;
    double count = 0;
    for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
      sum += static_cast<double>(blocks_in(band)) * term(band);
      count += static_cast<double>(blocks_in(band));
    }
    return sum / std::max(count, 1.0);
  }

  /// The square of the mean square root, which one band of texture sways little.
  [[nodiscard]] double typical(const PerBand& values) const {
    const double root = mean([&](int band) { return std::sqrt(values[band]); });
    return root * root;
  }

  /// The flattest blocks' amplitude as a share of the next ones'. It is near 1 for noise, which is
  /// everywhere alike, and less for texture.
  [[nodiscard]] double evenness(Frequencies ring, const Power& power) const {
    const PerBand flattest = amplitudes(ring, power, 0, kFlattest / 2);
    const PerBand next = amplitudes(ring, power, kFlattest, 2 * kFlattest);
    return mean([&](int b) { return flattest[b] / std::max({next[b], flattest[b], 1e-9}); });
  }

  /// A band with few blocks follows the nearest with enough: where it is brighter, as the noise of
  /// photons would.
  [[nodiscard]] std::vector<double> filled(const PerBand& values) const;

 private:
  using Ranking = std::vector<std::pair<float, int>>;  ///< Of the detail, with the block.

  [[nodiscard]] std::size_t blocks_in(int band) const { return rankings_[band][0].size(); }

  const BlockSpectra& spectra_;
  std::array<std::array<Ranking, 2>, NoiseModel::kMaxBands> rankings_;  ///< By band and half.
};

/// The spectrum that the flattest blocks have in common, in luma or in chroma, out of 255.
struct Floor {
  static Floor typical(const Bands& bands, const Power& power) {
    const auto of = [&](Frequencies ring) { return bands.typical(bands.amplitudes(ring, power)); };
    return {of(kLow), of(kMiddle), of(kHigh)};
  }

  /// Less swayed by texture, but more by chance.
  static Floor least(const Bands& bands, const Power& power) {
    const auto of = [&](Frequencies ring) {
      return bands.typical(bands.least_amplitudes(ring, power));
    };
    return {of(kLow), of(kMiddle), of(kHigh)};
  }

  /// Blurred noise falls off ever faster, while a picture under white noise levels out.
  [[nodiscard]] bool falls_as_blurred_noise(double least_slope) const {
    return low * high <= 1.2 * middle * middle && middle >= least_slope * high;
  }

  double low;
  double middle;
  double high;
};

}  // namespace heatbath
