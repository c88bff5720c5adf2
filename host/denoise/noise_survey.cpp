#include "host/denoise/noise_survey.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/correlated_noise.hpp"
#include "host/denoise/jpeg_grid.hpp"
#include "host/denoise/noise_floor.hpp"
#include "host/denoise/roughness.hpp"
#include "host/denoise/scene_signs.hpp"
#include "host/denoise/white_noise.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

/// The signs of noise in luma or in chroma. The thresholds were set by looking at clean, synthetic,
/// compressed and real high-ISO pictures.
struct Signs {
  Signs(const Bands& bands, const Power& power)
      : typical(Floor::typical(bands, power)),
        least(Floor::least(bands, power)),
        evenness(bands.evenness(kDetail, power)) {}

  [[nodiscard]] bool is_strong_noise() const { return evenness >= 0.76 && least.middle >= 5; }

  [[nodiscard]] bool is_blurred_noise() const {
    const bool is_as_in_a_camera = typical.falls_as_blurred_noise(2.6) && typical.middle >= 1.5 &&
                                   evenness >= 0.6 + 0.025 * typical.middle;
    // Texture makes the floor both uneven and sloping.
    const double least_slope = 1.35 + 3 * std::max(0.95 - evenness, 0.0);
    return is_as_in_a_camera || (is_strong_noise() && typical.falls_as_blurred_noise(least_slope) &&
                                 least.falls_as_blurred_noise(1.25));
  }

  Floor typical;
  Floor least;
  double evenness;
};

/// Whether the noise is correlated between neighbours, or between the channels.
bool is_correlated(Signs luma, const Bands& bands, const std::vector<Power>& powers) {
  if (powers.size() == 1) return luma.is_blurred_noise();

  // Chroma has little detail, so it shows the noise best, unless the channels share theirs.
  const Signs chroma(bands, powers[1]);
  if (chroma.is_strong_noise()) return chroma.is_blurred_noise();
  if (luma.is_strong_noise() && luma.least.middle < 1.35 * luma.least.high) {
    return chroma.least.high < luma.least.high / 3;
  }
  // No camera blurs luma's noise and leaves chroma's white, or leaves chroma so clean.
  if (chroma.least.high > 0.5 && chroma.least.middle < 1.5 * chroma.least.high) return false;
  if (luma.typical.middle > 10 * chroma.typical.middle) return false;
  luma.evenness = std::min(luma.evenness, chroma.evenness);
  return luma.is_blurred_noise();
}

/// Whether the busiest blocks are blurred too.
bool is_as_soft_as_a_cameras(const Bands& bands, const Power& luma) {
  const auto in_busiest = [&](Frequencies ring) {
    return bands.typical(bands.amplitudes(ring, luma, 0.85, 1));
  };
  return in_busiest(kMiddle) > 3.9 * in_busiest(kHigh);
}

/// A JPEG keeps little of chroma's noise, and of luma's only the lower frequencies, in patches.
/// That is not even, but unlike a picture's spectrum it has a flat top.
bool is_compressed_noise(const Signs& luma, const Bands& bands, const std::vector<Power>& powers,
                         const PhotoView& view) {
  const Floor& floor = luma.least;
  if (floor.middle < 5 || !floor.falls_as_blurred_noise(1.25)) return false;
  if (powers.size() > 1 && floor.middle > 10 * Floor::least(bands, powers[1]).low) return false;
  return (luma.is_strong_noise() && floor.low <= 1.2 * floor.middle) ||
         (floor.low <= 1.8 * floor.middle && has_jpeg_grid(view));
}

}  // namespace

NoiseSurvey survey_noise(const PhotoView& view, const PhotoRange& range) {
  constexpr int kLeastSideToTell = 48;
  const BlockSpectra spectra(view, range);
  const ChannelMix& mix = view.channels() == 1 ? kUnmixed : kToOpponents;
  std::vector<Power> powers;
  std::vector<Roughness> roughness;
  for (int k = 0; k < view.channels(); ++k) {
    powers.push_back({mix[k], mix[k]});
    roughness.emplace_back(view, range, k);
  }
  const Bands bands(spectra, range, mix[0]);

  // A regular pattern is as even as noise, but seldom alike along both axes.
  const auto [smoother, rougher] = roughness[0].levels();
  if (rougher < 2 * smoother && std::min(view.width(), view.height()) >= kLeastSideToTell) {
    const Signs luma(bands, powers[0]);
    const bool is_blurred = is_correlated(luma, bands, powers);
    if ((is_blurred || is_compressed_noise(luma, bands, powers, view)) &&
        !is_floor_of_scene(spectra, bands, powers, range, /*is_compressed=*/!is_blurred)) {
      return correlated_noise(bands, powers,
                              is_blurred && is_as_soft_as_a_cameras(bands, powers[0]));
    }
  }
  return white_noise(spectra, range, roughness);
}

}  // namespace heatbath
