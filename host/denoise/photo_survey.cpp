#include "host/denoise/photo_survey.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/flat_areas.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

/// In the field's units.
constexpr double kLeastSigma = 0.25;
constexpr double kGreatestSigma = 500;

/// Exact data in two channels would leave the three opponents no room to find the third.
constexpr double kLeastSigmaAmongGaps = 2.5;

/// The prior cannot see noise as fine as its grain, and its cliques are small for noise that is
/// coarse. Being a mixture of scales, it takes a change of contrast well.
double contrast_for(double luma_sigma, bool is_a_cameras) {
  const double ratio = 25 / std::max(luma_sigma, 1.0);
  return (is_a_cameras ? 1.35 : 1) * std::min(std::sqrt(ratio * std::sqrt(std::sqrt(ratio))), 4.0);
}

/// Holds the pixels that the prior cannot reach, and returns whether any other value is missing.
bool hold_outliers(PhotoView& view, const PhotoRange& range) {
  std::int64_t seen = 0;
  view.for_each_value([&](int x, int y, int channel, float value) {
    ++seen;
    if (range.within_reach(value) == value || view.is_suspect(x, y, channel)) return;
    float sum = 0;
    for (int c = 0; c < view.channels(); ++c) sum += view.at(x, y, c);
    if (!std::isnan(sum)) view.hold(x, y);
  });
  return seen < view.picture().pixels() * view.channels();
}

/// Detail only adds to a guess of white noise. Far above it lies a false answer, in which the prior
/// smooths away whatever it has not seen in photographs and calls that noise. Left free, the model
/// of correlated noise would follow the high frequencies, which matter least, so its bounds are
/// close.
Guess sigma_prior(double guess, const NoiseModel& model, double pixels) {
  if (model.is_correlated) return {guess, 0.95 * guess, 1.1 * guess};
  const double chance = 4 / std::sqrt(pixels / model.bands);
  return {guess, model.bands == 1 ? 0 : guess / 2, (1.12 + chance) * guess};
}

}  // namespace

PhotoSurvey::PhotoSurvey(PhotoView& view, std::optional<double> sigma)
    : is_drawing(hold_flat_areas(view)), range(view), channels_(view.channels()) {
  const Impulses impulses = find_impulses(view, range, is_drawing);
  const bool has_gaps = hold_outliers(view, range) || impulses.share() > 0;
  const bool is_given = sigma || is_drawing;
  const double given = sigma.value_or(0) / range.usual.unit();
  const NoiseSurvey found =
      is_given
          ? NoiseSurvey{false, false, std::vector(channels_, NoiseSurvey::Channel{{given}, given})}
          : survey_noise(view, range);
  choose_units(found);
  // Without noise, white is no more than white.
  const bool may_clip = typical_sigma > 0 && !has_few_levels(view);
  if (!model.is_correlated && (may_clip || impulses.share() > 0)) set_ends(impulses);

  const double least = has_gaps && channels_ > 1 ? kLeastSigmaAmongGaps : kLeastSigma;
  const auto pixels = static_cast<double>(view.picture().pixels());
  for (int c = 0; c < channels_; ++c) {
    const double rho = found.channels[c].correlation;
    const auto in_field = [&](double level) {
      return std::clamp(without_grain(c, level * contrast(), rho), least, kGreatestSigma);
    };
    PlaneNoise& plane = noise.emplace_back();
    for (const double guess : found.channels[c].sigmas) {
      const Guess prior = is_given ? Guess::exactly(guess) : sigma_prior(guess, model, pixels);
      plane.sigmas.push_back(
          {in_field(prior.value), in_field(prior.lowest), in_field(prior.highest)});
    }
    if (model.is_correlated) plane.correlation = {rho, rho - 0.1, rho + 0.05};
    if (const double share = std::min(impulses.share(), 0.9); share > 0) {
      plane.impulse_rate = {share, share / 64, std::min(4 * share, 0.95)};
    }
  }
}

void PhotoSurvey::choose_units(const NoiseSurvey& found) {
  model.is_correlated = found.is_correlated;
  model.bands = static_cast<int>(found.channels[0].sigmas.size());
  if (channels_ > 1 && model.is_correlated) {
    to_data = kToOpponents;
    from_data = kFromOpponents;
  } else if (channels_ > 1) {
    model.mix = kFromOpponents;
  }
  double variance = 0;
  for (const NoiseSurvey::Channel& channel : found.channels) {
    const double marginal = channel.typical_sigma / (1 - channel.correlation * channel.correlation);
    variance += marginal * marginal / (model.is_correlated ? 1 : channels_);
  }
  unit = range.usual.unit() / contrast_for(std::sqrt(variance / channels_), found.is_a_cameras);
  typical_sigma = std::sqrt(variance) * contrast();
}

/// Where the data are censored, and where impulses land.
void PhotoSurvey::set_ends(const Impulses& impulses) {
  model.black = to_field(range.lowest + range.rounding);
  model.white = to_field(range.highest - range.rounding);
  if (impulses.share() == 0) return;
  const double between = std::clamp(impulses.between / impulses.share(), 1e-4, 0.9);
  model.impulse_at_end = static_cast<float>((1 - between) / 2);
  model.impulse_density = static_cast<float>(between / (Levels::kPriorWhite * contrast()));
}

/// In a channel's whitened residuals of low frequency.
double PhotoSurvey::grain_variance(int channel, double correlation) const {
  double variance = 0;
  for (int k = 0; k < channels_; ++k) {
    const double grain =
        model.mix[channel][k] * kPriorGrains[k] * (1 - correlation) * (1 - correlation);
    variance += grain * grain;
  }
  return variance;
}

/// The grain stands for at most half of the noise's variance.
double PhotoSurvey::without_grain(int channel, double sigma, double correlation) const {
  return std::sqrt(
      std::max(sigma * sigma - grain_variance(channel, correlation), sigma * sigma / 2));
}

double PhotoSurvey::with_grain(int channel, double sigma, double correlation) const {
  return 1 + std::min(grain_variance(channel, correlation) / (sigma * sigma), 1.0);
}

}  // namespace heatbath
