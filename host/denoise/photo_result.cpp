#include "host/denoise/photo_result.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/model/opponents.hpp"

namespace heatbath {

using Place = PhotoPart::Place;

PhotoResult::PhotoResult(const PhotoView& view, const PhotoSurvey& survey, Denoised& result)
    : view_(view),
      survey_(survey),
      result_(result),
      sums_(view.channels()),
      gap_stretch_(static_cast<float>(std::sqrt(std::sqrt(std::max(survey.contrast(), 1.0))))) {}

/// The field is the clean picture plus the prior's grain, which is a part of the noise. By
/// Tweedie's formula the clean picture's mean lies further from the datum, in the ratio f of the
/// whole noise to the rest, and its variance is f^2 times the field's less f times the grain's.
PhotoResult::Estimate PhotoResult::estimate(const Place& place, const PartPosterior& posterior) {
  const Colour mean = posterior.colour_at(posterior.mean, place);
  const Colour variance = posterior.colour_at(posterior.variance, place);
  const Colour seen = survey_.data_at(view_, place.x, place.y);

  Estimate data;
  for (int c = 0; c < view_.channels(); ++c) {
    data.mean[c] = mixed(survey_.model.mix[c], mean);
    data.variance[c] = mixed_variance(survey_.model.mix[c], variance);
    const float datum = seen[c];
    if (std::isnan(datum)) {
      data.variance[c] *= gap_stretch_ * gap_stretch_;
      continue;
    }

    const std::uint32_t tag = posterior.tags[place.in(posterior.grid, c)];
    const PartPosterior::Noise& noise = posterior.noise[c];
    const int band = posterior.band_at(place, c);
    const auto [ratio, sigma] = bands_[c][band];
    const bool is_suspect = view_.is_suspect(place.x, place.y, c);
    const bool is_impulse = is_suspect || tag >= NoiseModel::kImpulse;
    if (!is_impulse) {
      const double grain = (ratio - 1) * sigma * sigma;
      data.mean[c] += static_cast<float>((ratio - 1) * (data.mean[c] - datum));
      data.variance[c] = static_cast<float>(
          std::max(ratio * (ratio * data.variance[c] - grain), data.variance[c] / 3.0));
    }

    NoiseSums& sums = sums_[c];
    ++sums.counts[band];
    if (!survey_.model.is_correlated) {
      sums.variances[band] += ratio * sigma * sigma;
      sums.impulses +=
          survey_.model.has_impulses() ? noise.impulse_rate : static_cast<double>(is_suspect);
    } else if (is_impulse) {
      ++sums.impulses;
    } else {
      sums.add_residual(band, datum - data.mean[c], data.variance[c]);
    }
  }
  Estimate picture;
  for (int c = 0; c < view_.channels(); ++c) {
    picture.mean[c] = mixed(survey_.from_data[c], data.mean);
    picture.variance[c] = mixed_variance(survey_.from_data[c], data.variance);
  }
  return picture;
}

double PhotoResult::to_picture(double value) const {
  return survey_.range.usual.black + survey_.unit * value;
}

double PhotoResult::clipped(double value) const {
  return std::clamp<double>(value, survey_.range.lowest, survey_.range.highest);
}

void PhotoResult::add(const PhotoPart& part, const PartPosterior& posterior) {
  const ChannelMix& from_field = view_.channels() == 1 ? kUnmixed : kFromOpponents;
  result_.samples.resize(std::min(result_.samples.size(), posterior.draws.size()));
  for (int c = 0; c < view_.channels(); ++c) {
    const PartPosterior::Noise& noise = posterior.noise[c];
    for (int band = 0; band < survey_.model.bands; ++band) {
      bands_[c][band] = {survey_.with_grain(c, noise.sigmas[band], noise.correlation),
                         noise.marginal_sigma(band)};
    }
  }
  part.for_each_pixel([&](const Place& place) {
    if (view_.is_held(place.x, place.y) || view_.is_outside(place.x, place.y)) return;
    const double weight = part.weight(place);
    const Estimate pixel = estimate(place, posterior);
    for (int c = 0; c < view_.channels(); ++c) {
      const std::int64_t index = view_.index(place.x, place.y, c);
      const double mean = to_picture(pixel.mean[c]);
      result_.mean.values[index] += static_cast<float>(weight * mean);
      if (!result_.uncertainty.values.empty()) {
        // The clean picture was clipped too, which narrows what lies beyond black or white.
        const double reach = 2 * survey_.unit * std::sqrt(pixel.variance[c]);
        const double room =
            std::max(clipped(mean + reach) - clipped(mean), clipped(mean) - clipped(mean - reach));
        result_.uncertainty.values[index] += static_cast<float>(weight * room / 2);
      }
      // The parts' draws are independent, so it is their variances that the weights share.
      for (std::size_t i = 0; i < result_.samples.size(); ++i) {
        const Colour draw = posterior.colour_at(posterior.draws[i], place);
        const double stretch = std::isnan(view_.at(place.x, place.y, c)) ? gap_stretch_ : 1;
        const double deviation = stretch * (to_picture(mixed(from_field[c], draw)) - mean);
        result_.samples[i].values[index] +=
            static_cast<float>(weight * mean + std::sqrt(weight) * deviation);
      }
    }
  });
}

void PhotoResult::finish() {
  const auto settle = [&](Picture& picture) {
    for (int y = 0; y < view_.height(); ++y) {
      for (int x = 0; x < view_.width(); ++x) {
        if (view_.is_outside(x, y)) continue;
        for (int c = 0; c < view_.channels(); ++c) {
          float& value = picture.values[view_.index(x, y, c)];
          value = view_.is_held(x, y) ? view_.at(x, y, c) : static_cast<float>(clipped(value));
        }
      }
    }
  };
  settle(result_.mean);
  std::ranges::for_each(result_.samples, settle);
  if (std::ssize(result_.noise) > view_.first_channel()) return;
  for (int c = 0; c < view_.channels(); ++c) result_.noise.push_back(noise_of(c));
}

ChannelNoise PhotoResult::noise_of(int channel) const {
  constexpr std::array kColours = {"red", "green", "blue"};
  constexpr std::array kOpponents = {"luma", "red-blue", "magenta-green"};
  const bool is_opponent = view_.channels() > 1 && survey_.model.is_correlated;
  const NoiseSums& sums = sums_[channel];
  const double count = std::max(std::accumulate(sums.counts.begin(), sums.counts.end(), 0.0), 1.0);
  const auto sigma_of = [&](double variance) {
    return survey_.unit * std::sqrt(variance * (is_opponent ? 3 : 1));
  };
  ChannelNoise noise{
      .name = view_.picture().channels == 1
                  ? "grey"
                  : (is_opponent ? kOpponents : kColours)[view_.first_channel() + channel],
      .sigma = sigma_of(std::accumulate(sums.variances.begin(), sums.variances.end(), 0.0) / count),
      .by_brightness = {},
      .correlation = sums.squares > 0 ? sums.products / sums.squares : 0,
      .impulse_rate = sums.impulses / count};
  for (int band = 0; survey_.model.bands > 1 && band < survey_.model.bands; ++band) {
    if (sums.counts[band] < 1e-3 * count) continue;
    noise.by_brightness.push_back(
        {survey_.range.middle_of(band), sigma_of(sums.variances[band] / sums.counts[band])});
  }
  return noise;
}

}  // namespace heatbath
