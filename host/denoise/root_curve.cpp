#include "host/denoise/root_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/denoise/flat_areas.hpp"
#include "host/denoise/photons.hpp"
#include "host/denoise/white_noise.hpp"

namespace heatbath {

std::optional<RootCurve> RootCurve::for_linear_colour(const Picture& picture,
                                                      const std::vector<std::uint8_t>& mask) {
  if (picture.channels != 3 || picture.depth == Depth::uint8) return {};
  PhotoView view(picture, 0, 3, mask);
  const Photons photons = find_photons(view);
  if (view.is_icon() || hold_flat_areas(view, photons.noisy_level)) return {};
  const PhotoRange range(view, photons.size);
  // The root of a few photons is too far from normal.
  if (range.has_few_levels || range.usual.white - range.usual.black < 100 * photons.size) return {};
  const NoiseSurvey found = white_noise(view, range);
  const auto& loudest =
      *std::ranges::max_element(found.channels, {}, &NoiseSurvey::Channel::typical_sigma);

  constexpr int kDark = 1;
  constexpr int kBright = 6;
  // Stars on a dark sky are left as they are, since under the root they would lose flux.
  if (loudest.sigmas.size() == 1 || loudest.typical_sigma <= loudest.sigmas[kDark]) return {};
  double growth = 0;  // Texture raises the dark band's measure in some channels.
  for (const NoiseSurvey::Channel& channel : found.channels) {
    growth =
        std::max(growth, std::pow(channel.sigmas[kBright] / (channel.sigmas[kDark] + 1e-9), 2));
  }
  if (growth < 4) return {};
  // The variance is in proportion to brightness + offset.
  const double offset =
      (middle_brightness(kBright) - growth * middle_brightness(kDark)) / (growth - 1);
  return RootCurve(range, std::max(offset, 0.004));
}

RootCurve::RootCurve(const PhotoRange& range, double offset)
    : range_(range),
      offset_(offset),
      knee_(std::sqrt(offset)),
      span_(range.usual.white - range.usual.black),
      per_span_(1 / span_) {}

float RootCurve::root_of(float value) const {
  constexpr double kFarthest = 1e30;
  const double brightness = (value - range_.usual.black) * per_span_;
  if (brightness < 0)
    return static_cast<float>(std::max(knee_ + brightness / (2 * knee_), -kFarthest));
  return std::sqrt(static_cast<float>(std::min(offset_ + brightness, kFarthest)));
}

double RootCurve::value_of(double root) const {
  const double brightness = root < knee_ ? 2 * knee_ * (root - knee_) : root * root - offset_;
  return range_.usual.black + brightness * span_;
}

double RootCurve::slope_at(double root) const { return 2 * std::max(root, knee_) * span_; }

Picture RootCurve::applied_to(const Picture& picture) const {
  Picture roots = picture;
  roots.depth = Depth::float32;
  for (float& value : roots.values) value = root_of(value);
  return roots;
}

/// The square of a mean root falls short of the mean by the roots' variance. What was held comes
/// back exactly.
void RootCurve::undo_picture(Picture& picture, const Picture& original,
                             double noise_variance) const {
  const double shortfall = noise_variance * span_;
  picture.depth = original.depth;
  std::ranges::transform(picture.values, original.values, picture.values.begin(),
                         [&](float root, float given) {
                           if (root == root_of(given)) return given;
                           return std::clamp(static_cast<float>(value_of(root) + shortfall),
                                             range_.lowest, range_.highest);
                         });
}

void RootCurve::undo_noise(ChannelNoise& noise, double typical_slope) const {
  if (noise.by_brightness.empty()) {
    for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
      noise.by_brightness.push_back(
          {root_of(static_cast<float>(range_.middle_of(band))), noise.sigma});
    }
  }
  for (auto& [brightness, sigma] : noise.by_brightness) {
    sigma *= slope_at(brightness);
    brightness = value_of(brightness);
  }
  noise.sigma *= typical_slope;
}

void RootCurve::undo(Denoised& result, const Picture& original) const {
  const double greatest_slope = slope_at(std::sqrt(1 + offset_));
  std::array<double, 3> squares{};  // The mean square slope in each channel, without outliers.
  std::vector<float>& spreads = result.uncertainty.values;
  for (std::int64_t pixel = 0; pixel < original.pixels(); ++pixel) {
    for (int c = 0; c < 3; ++c) {
      const std::int64_t i = 3 * pixel + c;
      const double slope = slope_at(result.mean.values[i]);
      const double usual_slope = std::min(slope, greatest_slope);
      squares[c] += usual_slope * usual_slope;
      if (!spreads.empty()) spreads[i] = static_cast<float>(spreads[i] * slope);
    }
  }
  for (double& square : squares) square /= static_cast<double>(original.pixels());
  const double typical_slope = std::sqrt((squares[0] + squares[1] + squares[2]) / 3);
  const double noise_variance = std::pow(result.sigma.value_or(0), 2);
  undo_picture(result.mean, original, noise_variance);
  for (Picture& sample : result.samples) undo_picture(sample, original, noise_variance);

  const bool are_opponents = result.noise[0].name == "luma";
  double variance = 0;
  for (int c = 0; c < 3; ++c) {
    undo_noise(result.noise[c], are_opponents ? typical_slope : std::sqrt(squares[c]));
    variance += result.noise[c].sigma * result.noise[c].sigma / 3;
  }
  result.sigma = std::sqrt(variance);
  if (result.monte_carlo_error) *result.monte_carlo_error *= typical_slope;
}

}  // namespace heatbath
