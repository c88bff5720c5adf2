#include "host/denoise/noise_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/denoise/block_spectra.hpp"
#include "host/denoise/roughness.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

using Colour = BlockSpectra::Colour;
using Power = BlockSpectra::Power;
using PerBand = std::array<double, NoiseModel::kMaxBands>;

constexpr double kFlattest = 0.15;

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

/// What the flattest blocks have in common, in luma or in chroma.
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
    return is_as_in_a_camera || (is_strong_noise() && middle >= 1.35 * high);
  }
};

NoiseSurvey white_noise(const BlockSpectra& spectra, const std::vector<Roughness>& roughness) {
  const auto channels = static_cast<int>(roughness.size());
  constexpr double kLeastUnevenness = 0.08;
  NoiseSurvey survey;
  bool has_bands = false;
  for (int c = 0; c < channels; ++c) {
    const Bands bands(spectra, [c](const Colour& mean) { return mean[c]; });
    const Power own_power = [c](const Colour& x) { return x[c] * x[c]; };
    PerBand sigmas = bands.amplitudes(kHigh, own_power, 0, 0.4);
    if (channels > 1) {
      // Fine detail is much the same in every channel, and drops out of this product.
      const PerBand apart = bands.amplitudes(
          kHigh, [c](const Colour& x) { return (x[c] - x[(c + 1) % 3]) * (x[c] - x[(c + 2) % 3]); },
          0, 0.4);
      std::ranges::transform(sigmas, apart, sigmas.begin(), [](double own, double other) {
        return std::clamp(other, own / 2, own);
      });
    }
    // Small print leaves no block flat, but it is smooth along its strokes.
    const double smoothest = std::min(roughness[c].across, roughness[c].down);
    if (smoothest < 0.7 * bands.typical(sigmas)) {
      for (double& sigma : sigmas) sigma = std::min(sigma, smoothest);
    }
    // What is faint and uneven is detail, and any noise is no more than the least of it.
    if (bands.typical(sigmas) < 4.5 && bands.evenness(kHigh, own_power) < 0.9) {
      sigmas.fill(std::ranges::min(bands.filled(bands.amplitudes(kHigh, own_power))));
    }
    const double typical = bands.typical(sigmas);
    has_bands |= bands.mean([&](int band) { return std::abs(sigmas[band] - typical); }) >
                 kLeastUnevenness * typical;
    survey.channels.push_back({bands.filled(sigmas), typical});
  }
  for (NoiseSurvey::Channel& channel : survey.channels) {
    if (!has_bands) channel.sigmas = {channel.typical_sigma};
  }
  return survey;
}

/// The root mean power in a ring of frequencies of noise whose whitened residuals have variance 1.
double model_amplitude(double correlation, Frequencies ring) {
  constexpr std::array kCosines = {1.0, 0.9239, 0.7071, 0.3827, 0.0, -0.3827, -0.7071, -0.9239};
  const auto gain = [&](int k) { return 1 / (1 + correlation * (correlation - 2 * kCosines[k])); };
  double sum = 0;
  double count = 0;
  for (int u = 0; u < BlockSpectra::kSide; ++u) {
    for (int v = std::max(ring.first - u, 0); v <= std::min(ring.last - u, 7); ++v, ++count) {
      sum += gain(u) * gain(v);
    }
  }
  return std::sqrt(sum / count);
}

/// A camera's noise has a flat top and steep sides, which the model cannot follow. It is fitted
/// where the picture's detail is: at middle frequencies for luma, and at low ones for chroma.
NoiseSurvey::Channel correlated_channel(const Bands& bands, const Power& power, bool is_luma) {
  const Floor floor(bands, power);
  double correlation = 0;
  const auto fall = [&](Frequencies from, Frequencies to) {
    return model_amplitude(correlation, from) / model_amplitude(correlation, to);
  };
  while (correlation < (is_luma ? 0.3 : 0.45) - 1e-6 &&
         floor.high * fall(kMiddle, kHigh) < 0.95 * floor.middle) {
    correlation += 0.05;
  }
  const double excess = floor.low / std::max(floor.middle * fall(kLow, kMiddle), 1e-9);
  const Frequencies ring = is_luma ? kMiddle : kLow;
  const double factor =
      std::sqrt(std::clamp(excess, 1.0, is_luma ? 1.3 : 3)) / model_amplitude(correlation, ring);

  const PerBand amplitudes = bands.amplitudes(ring, power);
  const double typical = bands.typical(amplitudes);
  NoiseSurvey::Channel channel{bands.filled(amplitudes), factor * typical, correlation};
  for (double& sigma : channel.sigmas)
    sigma = factor * std::clamp(sigma, 0.6 * typical, 1.4 * typical);
  return channel;
}

}  // namespace

NoiseSurvey survey_noise(const PhotoView& view, const PhotoRange& range) {
  const BlockSpectra spectra(view, range);
  const bool is_grey = view.channels() == 1;
  const auto opponent = [is_grey](int k, const Colour& colour) -> double {
    return is_grey ? colour[0] : mixed(kToOpponents[k], colour);
  };
  const auto power_of = [&](int k) -> Power {
    return [&, k](const Colour& x) { return opponent(k, x) * opponent(k, x); };
  };
  const Bands bands(spectra, [&](const Colour& mean) { return opponent(0, mean); });

  Floor luma(bands, power_of(0));
  bool is_correlated = luma.is_blurred_noise();
  if (!is_grey) {
    // Chroma has little detail, so it shows the noise best, unless the channels share theirs.
    const Floor chroma(bands, power_of(1));
    const bool is_shared =
        luma.is_strong_noise() && luma.middle < 1.35 * luma.high && chroma.high < luma.high / 3;
    luma.evenness = std::min(luma.evenness, chroma.evenness);
    is_correlated =
        chroma.is_strong_noise() ? chroma.is_blurred_noise() : luma.is_blurred_noise() || is_shared;
  }
  std::vector<Roughness> roughness;
  roughness.reserve(view.channels());
  for (int c = 0; c < view.channels(); ++c) roughness.emplace_back(view, range, c);
  // A regular pattern is as even as noise, but seldom alike along both axes.
  const auto [smoother, rougher] = std::minmax(roughness[0].across, roughness[0].down);
  const bool can_tell = rougher < 2 * smoother && std::min(view.width(), view.height()) >= 48;
  if (!is_correlated || !can_tell) return white_noise(spectra, roughness);

  NoiseSurvey survey{true, {}};
  for (int k = 0; k < view.channels(); ++k) {
    survey.channels.push_back(correlated_channel(bands, power_of(k), k == 0));
  }
  return survey;
}

}  // namespace heatbath
