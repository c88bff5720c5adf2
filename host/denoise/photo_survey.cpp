#include "host/denoise/photo_survey.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "host/denoise/flat_areas.hpp"
#include "host/denoise/white_noise.hpp"

namespace heatbath {
namespace {

/// In the field's units.
constexpr double kLeastSigma = 0.25;
constexpr double kGreatestSigma = 500;

/// Exact data in two channels would leave the three opponents no room to find the third.
constexpr double kLeastSigmaAmongGaps = 2.5;

/// The prior cannot see noise as fine as its grain, and its cliques are small for noise that is
/// coarse. Being a mixture of scales, it takes a change of contrast well. A camera's noise is
/// fine, and other correlated noise is coarser than its level says.
double contrast_for(double luma_sigma, const NoiseSurvey& found) {
  const double ratio = 25 / std::max(luma_sigma, 1.0);
  const double for_correlated = found.is_a_cameras ? 1.35 : 0.75;
  return (found.is_correlated ? for_correlated : 1) *
         std::min(std::sqrt(ratio * std::sqrt(std::sqrt(ratio))), 4.0);
}

/// Holds the pixels that the prior cannot reach, and returns those that were not held already.
std::vector<std::pair<int, int>> hold_outliers(PhotoView& view, const PhotoRange& range) {
  std::vector<std::pair<int, int>> outliers;
  if (range.is_for_display) return outliers;
  const float least = range.within_reach(-kInfinity);
  const float greatest = range.within_reach(kInfinity);
  const auto is_beyond = [=](float /*left*/, float value, float /*right*/) {
    return std::min(value - least, greatest - value) < 0;
  };
  view.sift_values(is_beyond, [&](int x, int y, int channel, float value) {
    if (!is_beyond(0, value, 0) || view.is_held(x, y) || view.is_suspect(x, y, channel)) return;
    float sum = 0;
    for (int c = 0; c < view.channels(); ++c) sum += view.at(x, y, c);
    if (std::isnan(sum)) return;
    view.hold(x, y);
    outliers.emplace_back(x, y);
  });
  return outliers;
}

/// The prior cannot see noise under about 1 / 128 of the range. If stars stretch it to over twice
/// that, it is narrowed and they are given up for the sky. The sky is the darkest eighth of the new
/// range, and must hold two thirds of the noise's variance. Returns whether it was narrowed.
bool leave_highlights_out(PhotoRange& range, const PhotoView& view, const NoiseSurvey& found) {
  const NoiseSurvey::Channel& loudest =
      *std::ranges::max_element(found.channels, {}, &NoiseSurvey::Channel::typical_sigma);
  const double top = 128 * loudest.typical_sigma / Levels::kPriorWhite;
  if (range.is_for_display || found.is_correlated || top == 0 || top > 0.5) return false;
  double balance = 0;
  const auto weigh = [&](int x, int y, int /*channel*/, float value) {
    if (view.is_held(x, y)) return;
    const double sigma = loudest.measured[range.band_of(value)];
    balance += (range.brightness_of(value) > top / 8 ? -2 : 1) * sigma * sigma;
  };
  view.for_each_value(weigh, view.step_for(1 << 15));
  if (balance <= 0) return false;
  range.usual.white = std::lerp(range.usual.black, range.usual.white, top);
  return true;
}

/// Detail only adds to a guess of white noise. Far above it lies a false answer, in which the prior
/// smooths away whatever it has not seen in photographs and calls that noise. Left free, the model
/// of correlated noise would follow the high frequencies, which matter least, so its bounds are
/// close.
Guess sigma_prior(double guess, const NoiseModel& model, double pixels) {
  if (model.is_correlated) return {guess, 0.95 * guess, 1.1 * guess};
  const double chance = std::min(4 / std::sqrt(pixels / model.bands), 0.15);
  return {guess, model.bands == 1 ? 0 : guess / 2, (1.12 + chance) * guess};
}

}  // namespace

PhotoSurvey::PhotoSurvey(PhotoView& view, std::optional<double> sigma)
    : PhotoSurvey(view, sigma, find_photons(view)) {}

PhotoSurvey::PhotoSurvey(PhotoView& view, std::optional<double> sigma, const Photons& photons)
    : is_drawing(hold_flat_areas(view, photons.noisy_level)),
      range(view, photons.size),
      channels_(view.channels()),
      is_given_(sigma || is_drawing) {
  const Impulses impulses = find_impulses(view, range, is_drawing);
  outliers = hold_outliers(view, range);
  const double given = sigma.value_or(0) / range.usual.unit();
  NoiseSurvey found =
      is_given_
          ? NoiseSurvey{false, false, std::vector(channels_, NoiseSurvey::Channel{{given}, given})}
          : survey_noise(view, range);
  if (!is_given_) look_past_highlights(view, found);
  choose_units(found);
  // Without noise, white is no more than white.
  const bool may_clip = typical_sigma > 0 && !range.has_few_levels;
  if (!model.is_correlated && (may_clip || impulses.share() > 0)) set_ends(impulses);

  const bool lacks_channels = channels_ > 1 && (impulses.share() > 0 || view.has_gaps());
  const double least = lacks_channels ? kLeastSigmaAmongGaps : kLeastSigma;
  const auto pixels = static_cast<double>(view.picture().pixels());
  for (int c = 0; c < channels_; ++c) {
    const double rho = found.channels[c].correlation;
    const auto in_field = [&](double level) {
      return std::clamp(without_grain(c, level * contrast(), rho), least, kGreatestSigma);
    };
    PlaneNoise& plane = noise.emplace_back();
    for (const double guess : found.channels[c].sigmas) {
      Guess prior = is_given_ ? Guess::exactly(guess) : sigma_prior(guess, model, pixels);
      // The chains cannot tell noise from a grain as strong, and would let it sink.
      if (!range.is_for_display && guess * contrast() < 2 * kPriorGrains[0]) {
        prior.lowest = std::max(prior.lowest, 0.9 * guess);
      }
      // Nor may it sink so far that single photons pass for points of light.
      prior.lowest = std::max(prior.lowest, std::min(guess, range.photon / range.usual.unit()));
      plane.sigmas.push_back(
          {in_field(prior.value), in_field(prior.lowest), in_field(prior.highest)});
    }
    if (model.is_correlated) plane.correlation = {rho, rho - 0.1, rho + 0.05};
    if (const double share = std::min(impulses.share(), 0.9); share > 0) {
      plane.impulse_rate = {share, share / 64, std::min(4 * share, 0.95)};
    }
  }
}

double PhotoSurvey::sigma_of_outlier(int channel, float value) const {
  if (is_given_) return unit * typical_sigma;
  const auto [black, white] = whole_range_;
  const double brightness = std::max((value - black) / (white - black), 0.0);
  const double sigma = whole_sigmas_[channel][band_at(std::min(brightness, 0.999))];
  return std::max(unit * typical_sigma, whole_range_.unit() * sigma) *
         std::sqrt(std::max(brightness, 1.0));
}

void PhotoSurvey::look_past_highlights(PhotoView& view, NoiseSurvey& found) {
  whole_range_ = range.usual;
  for (const NoiseSurvey::Channel& channel : found.channels) {
    whole_sigmas_.push_back(channel.measured);
  }
  if (!leave_highlights_out(range, view, found)) return;
  std::ranges::copy(hold_outliers(view, range), std::back_inserter(outliers));
  found = white_noise(view, range);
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
  double in_loudest_band = 0;  // Contrast to suit the faint bands would shrink bright points.
  for (const NoiseSurvey::Channel& channel : found.channels) {
    const double marginal = channel.typical_sigma / (1 - channel.correlation * channel.correlation);
    variance += marginal * marginal / (model.is_correlated ? 1 : channels_);
    in_loudest_band += std::pow(std::ranges::max(channel.sigmas), 2) / channels_;
  }
  const double luma_variance = (model.is_correlated ? variance : in_loudest_band) / channels_;
  unit = range.usual.unit() / contrast_for(std::sqrt(luma_variance), found);
  typical_sigma = std::sqrt(variance) * contrast();
}

/// Where the data are censored, and where impulses land.
void PhotoSurvey::set_ends(const Impulses& impulses) {
  if (!range.counts_photons()) model.black = to_field(range.lowest + range.rounding);
  model.white = to_field(range.highest - range.rounding);
  if (impulses.share() == 0 || impulses.resemble_detail) return;
  const double between = std::clamp(impulses.between / impulses.share(), 1e-4, 0.9);
  model.impulse_at_end = static_cast<float>((1 - between) / 2);
  // What lands beyond the range is never in doubt, and leaves fewer to be mistaken for noise.
  const double inside = std::max(between - impulses.beyond / impulses.share(), between / 32);
  model.impulse_density = static_cast<float>(inside / (Levels::kPriorWhite * contrast()));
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
