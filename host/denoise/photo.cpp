// Denoising a photograph: from the picture to a PhotoField, and from its moments back.

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/denoise/models.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/verdict.hpp"
#include "host/model/parameters.hpp"
#include "host/model/photo_field.hpp"
#include "host/model/picture.hpp"

namespace heatbath {
namespace {

constexpr Plan kDefaultPlan{.chains = 1, .warmup = 4, .sweeps = 32};
constexpr double kCoreSecondsAnUpdate = 1e-7;

/// The field and its moments, or the moments and the results.
constexpr double kBytesASite = 8 * sizeof(float);

struct Layout {
  PhotoGrid grid;
  PhotoPlacement placement;
};

Layout layout_of(const Picture& picture, const PhotoSurvey& survey, int chains) {
  constexpr int kMargins = 2 * PhotoPlacement::kMargin;
  Layout layout{{picture.width + kMargins, picture.height + kMargins, survey.channels * chains},
                {.column_step = picture.channels,
                 .row_step = picture.width * picture.channels,
                 .stored_channels = picture.channels,
                 .channels = survey.channels,
                 .black = static_cast<float>(survey.black),
                 .unit = static_cast<float>(survey.unit),
                 .least = static_cast<float>(survey.least),
                 .greatest = static_cast<float>(survey.greatest)}};
  // A grid pads each row by a tile's width, so a narrow picture lies down.
  if (picture.width < std::min(picture.height, PhotoField::kOneTileWidth)) {
    std::swap(layout.grid.width, layout.grid.height);
    std::swap(layout.placement.column_step, layout.placement.row_step);
  }
  return layout;
}

/// Each batch's running means, and the squared deviations from them.
class PixelMoments {
 public:
  PixelMoments(Backend& backend, const Layout& layout)
      : backend_(backend),
        layout_(layout),
        means_(backend, Batches::kCount * layout.grid.size()),
        squares_(backend, layout.grid.size()) {}

  [[nodiscard]] Moments of(const Batches::Place& place) const {
    return {means_.data() + place.batch * layout_.grid.size(), squares_.data(),
            1 / static_cast<float>(place.size)};
  }

  /// Fills in the result's pictures and its verdict.
  void summarize(const Picture& noisy, const Levels& levels, const Batches& batches,
                 Denoised& result) const {
    constexpr float kVarianceUnit = 0x1p-14F;
    constexpr double kNoLimit = std::numeric_limits<double>::infinity();
    const Verdict verdict(backend_, layout_.grid.planes / layout_.placement.channels, batches,
                          kVarianceUnit);
    const Buffer<float> mean(backend_, noisy.values.size());
    const Buffer<float> deviation(backend_, noisy.values.size());
    backend_.launch(
        SummarizePhoto{.grid = layout_.grid,
                       .placement = layout_.placement,
                       .lowest = static_cast<float>(levels.clips ? levels.black : -kNoLimit),
                       .highest = static_cast<float>(levels.clips ? levels.white : kNoLimit),
                       .means = means_.data(),
                       .squares = squares_.data(),
                       .pooling = verdict.pooling(),
                       .mean = mean.data(),
                       .deviation = deviation.data()},
        {});
    result.mean = {noisy.width, noisy.height, noisy.channels, noisy.depth, mean.read()};
    result.uncertainty = {noisy.width, noisy.height, noisy.channels, Depth::float32,
                          deviation.read()};
    verdict.give(result, layout_.placement.unit);
  }

 private:
  Backend& backend_;
  Layout layout_;
  Buffer<float> means_;
  Buffer<float> squares_;
};

double root_mean_square_sigma(const std::vector<Parameter>& noise) {
  double sum = 0;
  for (const Parameter& log_sigma : noise) sum += std::exp(2 * posterior_mean(log_sigma));
  return std::sqrt(sum / static_cast<double>(noise.size()));
}

}  // namespace

Denoised denoise_photo(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  const Plan plan = kDefaultPlan.with(options.effort);
  const PriorTables prior(options.prior ? *options.prior : Prior::builtin());
  const Levels levels = levels_of(noisy);
  const PhotoSurvey survey(noisy, levels, options.sigma);
  const Layout layout = layout_of(noisy, survey, plan.chains);
  std::vector<PhotoField::Noise> noise(layout.grid.planes);
  for (int plane = 0; plane < layout.grid.planes; ++plane) {
    const int channel = plane % survey.channels;
    const double sigma = survey.sigmas[channel] / survey.unit;
    noise[plane] = {sigma, survey.held.free_values(channel), sigma * survey.ceiling};
  }

  PhotoField::Settings settings{.infer_noise = survey.infer_noise};
  if (levels.clips && (survey.infer_noise || options.sigma)) {
    // Whatever rounded to black or white is censored.
    settings.black = layout.placement.to_field(static_cast<float>(levels.black + 0.5));
    settings.white = layout.placement.to_field(static_cast<float>(levels.white - 0.5));
  }
  Backend& backend = run.open_backend(
      {.core_seconds = kCoreSecondsAnUpdate * plan.updates(noisy.pixels() * survey.channels),
       .sweeps = plan.all_sweeps(),
       .bytes = kBytesASite * static_cast<double>(layout.grid.size())});
  const PixelMoments moments(backend, layout);

  Denoised result;
  const Batches batches = [&] {
    PhotoField field(backend, layout.grid, settings);
    field.set_prior(prior);
    field.start(noisy.values, survey.held.mask(), layout.placement, noise);
    const Batches done = run.loop(plan, [&](const Sweep& sweep) {
      field.draw_labels(sweep.clock, sweep.observed.has_value());
      field.draw_pixels(sweep.clock, sweep.observed ? moments.of(*sweep.observed) : Moments{});
    });
    result.sigma = options.sigma ? std::clamp(*options.sigma, survey.unit * PhotoField::kLeastSigma,
                                              survey.unit * PhotoField::kGreatestSigma)
                                 : survey.unit * root_mean_square_sigma(field.noise());
    return done;
  }();  // The field is freed here, before the summary takes its own memory.
  moments.summarize(noisy, levels, batches, result);
  for (std::int64_t i = 0; i < std::ssize(survey.held.mask()); ++i) {
    if (survey.held.holds(i)) result.mean.values[i] = noisy.values[i];
  }
  return result;
}

}  // namespace heatbath
