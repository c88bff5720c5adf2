#pragma once

// What the flattest of a photograph's blocks show, in each band of brightness.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/denoise/block_spectra.hpp"

namespace heatbath {

using Power = BlockSpectra::Power;
using PerBand = std::array<double, NoiseModel::kMaxBands>;

inline constexpr double kFlattest = 0.15;

/// One channel's blocks, by their brightness.
class Bands {
 public:
  Bands(const BlockSpectra& spectra, const Power& brightness)
      : spectra_(spectra), bands_(spectra.in_bands(brightness)) {}

  [[nodiscard]] PerBand amplitudes(Frequencies ring, const Power& power, double from_share = 0,
                                   double to_share = kFlattest) const {
    PerBand values;
    std::ranges::transform(bands_, values.begin(), [&](const BlockSpectra::Blocks& blocks) {
      return spectra_.amplitude(blocks, ring, power, from_share, to_share);
    });
    return values;
  }

  /// The mean over the blocks of `term(band)`.
  template <class Term>
  [[nodiscard]] double mean(const Term& term) const {
    double sum = 0;
    double count = 0;
    for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
      sum += static_cast<double>(bands_[band].size()) * term(band);
      count += static_cast<double>(bands_[band].size());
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
  [[nodiscard]] std::vector<double> filled(const PerBand& values) const {
    constexpr std::size_t kEnough = 24;
    std::vector<double> result;
    for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
      double value = typical(values);
      for (int step = 2 * NoiseModel::kMaxBands; step > 0; --step) {
        const int other = band + (step % 2 == 0 ? -step / 2 : step / 2);
        if (other < 0 || other >= NoiseModel::kMaxBands || bands_[other].size() < kEnough) continue;
        value = values[other] * std::max(1.0, (band + 0.5) / (other + 0.5));
      }
      result.push_back(value);
    }
    return result;
  }

 private:
  const BlockSpectra& spectra_;
  std::array<BlockSpectra::Blocks, NoiseModel::kMaxBands> bands_;
};

/// What the flattest blocks have in common, in luma or in chroma. The amplitudes are out of 255,
/// and the thresholds were set by looking at clean, synthetic and real high-ISO pictures.
struct Floor {
  Floor(const Bands& bands, const Power& power)
      : low(bands.typical(bands.amplitudes(kLow, power))),
        middle(bands.typical(bands.amplitudes(kMiddle, power))),
        high(bands.typical(bands.amplitudes(kHigh, power))),
        evenness(bands.evenness(kDetail, power)) {}

  double low;
  double middle;
  double high;
  double evenness;

  [[nodiscard]] bool is_strong_noise() const { return evenness >= 0.76 && middle >= 5; }

  /// Blurred noise falls off ever faster, while a picture under white noise levels out.
  [[nodiscard]] bool is_blurred_noise() const {
    if (low * high > 1.2 * middle * middle) return false;
    const bool is_as_in_a_camera =
        middle >= 2.6 * high && middle >= 1.5 && evenness >= 0.6 + 0.025 * middle;
    // Texture makes the floor both uneven and sloping.
    const double least_slope = 1.35 + 3 * std::max(0.95 - evenness, 0.0);
    return is_as_in_a_camera || (is_strong_noise() && middle >= least_slope * high);
  }
};

}  // namespace heatbath
