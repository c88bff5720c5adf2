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

/// The ratio of the model's amplitudes in two rings.
double model_fall(double correlation, Frequencies from, Frequencies to) {
  return model_amplitude(correlation, from) / model_amplitude(correlation, to);
}

/// The greatest multiple of 0.05 up to `most` at which the model falls less than `fall`.
double correlation_for(double fall, Frequencies from, Frequencies to, double most) {
  double correlation = 0;
  for (int step = 1; step / 20.0 <= most; ++step) {
    if (model_fall(step / 20.0, from, to) < fall) correlation = step / 20.0;
  }
  return correlation;
}

double ratio(double above, double below) { return above / std::max(below, 1e-9); }

/// With the sigmas that give a ring `factor` times these amplitudes.
NoiseSurvey::Channel channel_with(const Bands& bands, const PerBand& amplitudes, Frequencies ring,
                                  double correlation, double factor) {
  const double scale = factor / model_amplitude(correlation, ring);
  const double typical = bands.typical(amplitudes);
  NoiseSurvey::Channel channel{bands.filled(amplitudes), scale * typical, correlation};
  // A band that holds only edges or texture reads high.
  for (double& sigma : channel.sigmas) {
    sigma = scale * std::clamp(sigma, 0.75 * typical, 1.3 * typical);
  }
  return channel;
}

/// Blurred noise has a flat top and steep sides, and the model can follow only one of them. It
/// follows the top, where the picture is; fitted to the sides it would take shading for noise.
NoiseSurvey::Channel under_sharp_picture(const Bands& bands, const Power& power) {
  const Floor floor = Floor::least(bands, power);
  const double most = correlation_for(0.95 * ratio(floor.middle, floor.high), kMiddle, kHigh, 0.5);
  const double correlation = correlation_for(ratio(floor.low, floor.middle), kLow, kMiddle, most);
  const double excess = ratio(floor.low, floor.middle * model_fall(correlation, kLow, kMiddle));
  return channel_with(bands, bands.least_amplitudes(kMiddle, power), kMiddle, correlation,
                      1.05 * std::sqrt(std::clamp(excess, 1.0, 1.3)));
}

/// A camera has blurred the picture along with the noise, so nothing is to be learned at the high
/// frequencies, and the model is matched where the detail is.
struct CameraFit {
  Frequencies ring;
  double most_correlation;
  double most_excess;  ///< The level rises with the root of the steepness that the model lacks.
  double factor;
};
constexpr CameraFit kLuma{kMiddle, 0.1, 1.3, 1.35};
constexpr CameraFit kChroma{kLow, 0.2, 3, 1};

NoiseSurvey::Channel from_camera(const Bands& bands, const Power& power, const CameraFit& fit) {
  const Floor floor = Floor::typical(bands, power);
  const double correlation =
      correlation_for(0.95 * ratio(floor.middle, floor.high), kMiddle, kHigh, fit.most_correlation);
  const double excess = ratio(floor.low, floor.middle * model_fall(correlation, kLow, kMiddle));
  return channel_with(bands, bands.amplitudes(fit.ring, power), fit.ring, correlation,
                      fit.factor * std::sqrt(std::clamp(excess, 1.0, fit.most_excess)));
}

/// A camera's chroma noise comes from the same sensor as its luma noise, and is harder to measure.
/// This takes the geometric mean of the measure and the usual share.
void draw_towards(NoiseSurvey::Channel& chroma, const NoiseSurvey::Channel& luma, double share) {
  chroma.typical_sigma = std::sqrt(chroma.typical_sigma * share * luma.typical_sigma);
  std::ranges::transform(chroma.sigmas, luma.sigmas, chroma.sigmas.begin(),
                         [&](double own, double other) { return std::sqrt(own * share * other); });
}

}  // namespace

NoiseSurvey correlated_noise(const Bands& bands, const std::vector<Power>& powers, bool is_soft) {
  NoiseSurvey survey{true, is_soft, {}};
  for (int k = 0; k < std::ssize(powers); ++k) {
    survey.channels.push_back(is_soft ? from_camera(bands, powers[k], k == 0 ? kLuma : kChroma)
                                      : under_sharp_picture(bands, powers[k]));
    if (is_soft && k > 0) draw_towards(survey.channels[k], survey.channels[0], k == 1 ? 0.85 : 0.7);
  }
  return survey;
}

}  // namespace heatbath
