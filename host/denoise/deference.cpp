// Under noise of variance 1, the posterior mean of white detail of variance D lies from the data by
// a mean square R = 1 / (1 + D). So R * D stays under 1, or a few times that if the detail leaves
// some frequencies to the noise. Far above, it is the picture that was removed, and the share of
// the change with the least error falls as 1 / (R * D).

#include "host/denoise/deference.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host/denoise/lost_waves.hpp"
#include "host/denoise/sheet.hpp"

namespace heatbath {
namespace {

using Place = PhotoPart::Place;

/// The share is 1 up to about this R * D, with a rounded knee. The level of correlated noise is
/// only roughly known, so more is allowed.
float greatest_product(const NoiseModel& model) { return model.is_correlated ? 25 : 5; }

/// A datum this far out would swamp the other channels when they are mixed.
constexpr float kFarthest = 1e5F;

/// Above this rate, many impulses lie too near to others to be suspected before the chains run.
constexpr double kThickImpulses = 0.005;

/// One of the field's channels.
struct Residuals {
  Sheet residual;  ///< The datum less the mean; 0 if there is no datum to go back to.
  Sheet variance;  ///< Of the noise.
};

std::vector<Residuals> evidence_of(const PhotoView& view, const PhotoSurvey& survey,
                                   const PhotoPart& part, const PartPosterior& posterior) {
  const Sheet blank(part.columns(), part.rows());
  std::vector<Residuals> channels(view.channels(), {blank, blank});
  const NoiseModel& model = survey.model;
  const ChannelMix& to_field =
      view.channels() == 1 || model.is_correlated ? kUnmixed : kToOpponents;
  part.for_each_pixel([&](const Place& place) {
    const Colour mean = posterior.colour_at(posterior.mean, place);
    const Colour data = survey.data_at(view, place.x, place.y);
    Colour residuals{};
    Colour variances{};
    for (int c = 0; c < view.channels(); ++c) {
      const PartPosterior::Noise& noise = posterior.noise[c];
      const auto sigma = static_cast<float>(noise.marginal_sigma(posterior.band_at(place, c)));
      const float residual = data[c] - mixed(model.mix[c], mean);
      const bool is_impulse =
          view.is_suspect(place.x, place.y, c) ||
          (noise.impulse_rate > kThickImpulses && std::abs(residual) > 3 * sigma);
      const bool is_measured =
          data[c] > model.black && data[c] < model.white && std::abs(residual) < kFarthest;
      if (is_measured && !is_impulse && !view.is_held(place.x, place.y)) residuals[c] = residual;
      variances[c] = sigma * sigma;
    }
    for (int k = 0; k < view.channels(); ++k) {
      channels[k].residual.at(place.column, place.row) = mixed(to_field[k], residuals);
      channels[k].variance.at(place.column, place.row) = mixed_variance(to_field[k], variances);
    }
  });
  return channels;
}

/// The mean square of some values round each, as a multiple of the noise's.
Sheet local_power(Sheet values, const Sheet& variance) {
  values.for_each([&](int x, int y, float& value) { value *= value / variance.at(x, y); });
  return values.blurred().blurred();
}

/// What a 3 x 3 blur would take from a channel's mean.
Sheet detail_of(const PhotoPart& part, const PartPosterior& posterior, int channel) {
  Sheet detail(part.columns(), part.rows());
  part.for_each_pixel([&](const Place& place) {
    detail.at(place.column, place.row) = posterior.mean[place.in(posterior.grid, channel)];
  });
  const Sheet blurred = detail.blurred();
  detail.for_each([&](int x, int y, float& value) { value -= blurred.at(x, y); });
  return detail;
}

}  // namespace

void defer_to_data(const PhotoView& view, const PhotoSurvey& survey, const PhotoPart& part,
                   PartPosterior& posterior) {
  const std::vector<Residuals> channels = evidence_of(view, survey, part, posterior);
  // The prior knows pictures made for display, where a large D is a sharp edge that it keeps. There
  // only an R above what noise can make counts.
  const float excused = survey.range.is_for_display ? 2 : 0;
  for (int k = 0; k < view.channels(); ++k) {
    const Residuals& evidence = channels[k];
    const Sheet removed = local_power(evidence.residual, evidence.variance);
    const Sheet detail = local_power(detail_of(part, posterior, k), evidence.variance);
    const Sheet waves = survey.model.is_correlated
                            ? Sheet(part.columns(), part.rows())
                            : lost_waves(evidence.residual, evidence.variance);
    part.for_each_pixel([&](const Place& place) {
      const auto here = [&](const Sheet& sheet) { return sheet.at(place.column, place.row); };
      if (here(evidence.residual) == 0) return;
      const float excess =
          std::max(here(removed) - excused, 0.0F) * here(detail) / greatest_product(survey.model);
      const float square = excess * excess;
      const float undone = 1 - 1 / std::sqrt(std::sqrt(1 + square * square));
      const float shift = here(waves) + undone * (here(evidence.residual) - here(waves));
      const std::int64_t i = place.in(posterior.grid, k);
      posterior.mean[i] += shift;
      for (std::vector<float>& draw : posterior.draws) draw[i] += shift;
      // With all of the change undone, the error is the noise.
      posterior.variance[i] += undone * (here(evidence.variance) - posterior.variance[i]);
    });
  }
}

}  // namespace heatbath
