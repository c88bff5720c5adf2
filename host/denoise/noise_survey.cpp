#include "host/denoise/noise_survey.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/correlated_noise.hpp"
#include "host/denoise/noise_floor.hpp"
#include "host/denoise/roughness.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

using Colour = BlockSpectra::Colour;

NoiseSurvey white_noise(const BlockSpectra& spectra, const std::vector<Roughness>& roughness) {
  const auto channels = static_cast<int>(roughness.size());
  constexpr Frequencies kFinest{10, kHigh.last};
  constexpr double kFlat = 0.25;
  constexpr double kLeastUnevenness = 0.08;
  NoiseSurvey survey;
  bool has_bands = false;
  for (int c = 0; c < channels; ++c) {
    const Bands bands(spectra, [c](const Colour& mean) { return mean[c]; });
    const Power own_power = [c](const Colour& x) { return x[c] * x[c]; };
    PerBand sigmas = bands.amplitudes(kFinest, own_power, 0, kFlat);
    if (channels > 1) {
      // Fine detail is much the same in every channel, and drops out of this product.
      const PerBand apart = bands.amplitudes(
          kFinest,
          [c](const Colour& x) { return (x[c] - x[(c + 1) % 3]) * (x[c] - x[(c + 2) % 3]); }, 0,
          kFlat);
      std::ranges::transform(sigmas, apart, sigmas.begin(), [](double own, double other) {
        return std::clamp(other, own / 2, own);
      });
    }
    // Small print leaves no block flat, but it is smooth along its strokes.
    const auto [smoothest, roughest] = std::minmax(roughness[c].across, roughness[c].down);
    if (smoothest < (roughest > 1.3 * smoothest ? 0.9 : 0.7) * bands.typical(sigmas)) {
      for (double& sigma : sigmas) sigma = std::min(sigma, smoothest);
    }
    // What is faint and uneven is detail, and any noise is no more than the least of it.
    if (bands.typical(sigmas) < 4.5 && bands.evenness(kHigh, own_power) < 0.9) {
      sigmas.fill(std::ranges::min(bands.filled(bands.amplitudes(kFinest, own_power))));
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

/// Whether the noise is correlated between neighbours, or between the channels.
bool is_correlated(const Bands& bands, const std::vector<Power>& powers) {
  Floor luma(bands, powers[0]);
  if (powers.size() == 1) return luma.is_blurred_noise();

  // Chroma has little detail, so it shows the noise best, unless the channels share theirs.
  const Floor chroma(bands, powers[1]);
  if (chroma.is_strong_noise()) return chroma.is_blurred_noise();
  if (luma.is_strong_noise() && luma.middle < 1.35 * luma.high) return chroma.high < luma.high / 3;
  // No camera blurs luma's noise and leaves chroma so clean.
  if (luma.middle > 10 * chroma.middle) return false;
  luma.evenness = std::min(luma.evenness, chroma.evenness);
  return luma.is_blurred_noise();
}

}  // namespace

NoiseSurvey survey_noise(const PhotoView& view, const PhotoRange& range) {
  constexpr int kLeastSideToTell = 48;
  const BlockSpectra spectra(view, range);
  const ChannelMix& mix = view.channels() == 1 ? kUnmixed : kToOpponents;
  std::vector<Power> powers;
  std::vector<Roughness> roughness;
  for (int k = 0; k < view.channels(); ++k) {
    powers.emplace_back(
        [&row = mix[k]](const Colour& x) { return double{mixed(row, x)} * mixed(row, x); });
    roughness.emplace_back(view, range, k);
  }
  const Bands bands(spectra, [&](const Colour& mean) { return mixed(mix[0], mean); });

  // A regular pattern is as even as noise, but seldom alike along both axes.
  const auto [smoother, rougher] = std::minmax(roughness[0].across, roughness[0].down);
  const bool can_tell =
      rougher < 2 * smoother && std::min(view.width(), view.height()) >= kLeastSideToTell;
  return can_tell && is_correlated(bands, powers) ? correlated_noise(bands, powers)
                                                  : white_noise(spectra, roughness);
}

}  // namespace heatbath
