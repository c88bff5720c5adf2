#include "host/denoise/correlated_noise.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {
namespace {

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

/// How the model of correlated noise is fitted to a channel. Blurred noise has a flat top and steep
/// sides, which the model cannot follow, so it is matched where the picture's detail is.
struct Fit {
  Frequencies ring;
  int most_twentieths;  ///< Of the correlation.
  double most_excess;   ///< The level rises with the root of the steepness that the model lacks.
  double factor;
};

/// A sharp picture shows through at the high frequencies, where the noise is weak.
constexpr Fit kSharp{kMiddle, 10, 1.3, 1.1};

/// A camera has blurred the picture along with the noise, so nothing is to be learned there.
constexpr Fit kSoftLuma{kMiddle, 2, 1.3, 1.35};
constexpr Fit kSoftChroma{kLow, 4, 3, 1};

NoiseSurvey::Channel correlated_channel(const Bands& bands, const Power& power, const Fit& fit) {
  const Floor floor(bands, power);
  double correlation = 0;
  const auto fall = [&](Frequencies from, Frequencies to) {
    return model_amplitude(correlation, from) / model_amplitude(correlation, to);
  };
  for (int step = 1; step <= fit.most_twentieths; ++step) {
    if (floor.high * fall(kMiddle, kHigh) < 0.95 * floor.middle) correlation = step / 20.0;
  }
  const double excess = floor.low / std::max(floor.middle * fall(kLow, kMiddle), 1e-9);
  const double factor = fit.factor * std::sqrt(std::clamp(excess, 1.0, fit.most_excess)) /
                        model_amplitude(correlation, fit.ring);

  // A band that holds only edges or texture reads high.
  const PerBand amplitudes = bands.amplitudes(fit.ring, power);
  const double typical = bands.typical(amplitudes);
  NoiseSurvey::Channel channel{bands.filled(amplitudes), factor * typical, correlation};
  for (double& sigma : channel.sigmas) {
    sigma = factor * std::clamp(sigma, 0.75 * typical, 1.3 * typical);
  }
  return channel;
}

/// A camera's chroma noise comes from the same sensor as its luma noise, and is harder to measure.
/// This takes the geometric mean of the measure and the usual share.
void draw_towards(NoiseSurvey::Channel& chroma, const NoiseSurvey::Channel& luma, double share) {
  chroma.typical_sigma = std::sqrt(chroma.typical_sigma * share * luma.typical_sigma);
  std::ranges::transform(chroma.sigmas, luma.sigmas, chroma.sigmas.begin(),
                         [&](double own, double other) { return std::sqrt(own * share * other); });
}

}  // namespace

NoiseSurvey correlated_noise(const Bands& bands, const std::vector<Power>& powers) {
  const auto in_busiest = [&](Frequencies ring) {
    return bands.typical(bands.amplitudes(ring, powers[0], 0.85, 1));
  };
  const bool is_soft = in_busiest(kMiddle) > 3.9 * in_busiest(kHigh);
  NoiseSurvey survey{true, is_soft, {}};
  for (int k = 0; k < std::ssize(powers); ++k) {
    const Fit& fit = is_soft ? (k == 0 ? kSoftLuma : kSoftChroma) : kSharp;
    survey.channels.push_back(correlated_channel(bands, powers[k], fit));
    if (is_soft && k > 0) draw_towards(survey.channels[k], survey.channels[0], k == 1 ? 0.85 : 0.7);
  }
  return survey;
}

}  // namespace heatbath
