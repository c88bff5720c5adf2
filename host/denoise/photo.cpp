// Denoising a photograph: from the picture to a PhotoField, and from its moments back.

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/denoise/models.hpp"
#include "host/denoise/noise_guess.hpp"
#include "host/denoise/photo_layout.hpp"
#include "host/denoise/pooling.hpp"
#include "host/model/parameters.hpp"
#include "host/model/photo_field.hpp"
#include "host/model/picture.hpp"

namespace heatbath {
namespace {

constexpr Plan kDefaultPlan{.chains = 1, .warmup = 4, .sweeps = 32};
constexpr double kCoreSecondsAnUpdate = 1e-7;

/// The field and its moments, and their copies on the way in or out.
constexpr double kBytesASite = 8 * sizeof(float);

/// 1 for grey, even if it is stored as three equal channels.
int distinct_channels(const Picture& picture) {
  for (auto pixel = picture.values.begin(); pixel != picture.values.end();
       pixel += picture.channels) {
    if (!std::equal(pixel + 1, pixel + picture.channels, pixel)) return picture.channels;
  }
  return 1;
}

/// The prior cannot see noise as fine as its own grain, so a quiet picture is shown to it with more
/// contrast. Being a mixture of scales, it takes that well.
PhotoLayout::Scale scale_for(const Levels& levels, double sigma) {
  constexpr double kLeastSeenSigma = 18;
  constexpr double kGreatestGain = 3;
  return {levels.black,
          std::clamp(sigma / kLeastSeenSigma, levels.unit() / kGreatestGain, levels.unit())};
}

/// Each batch's running means, and the squared deviations from them.
class PixelMoments {
 public:
  PixelMoments(Backend& backend, const PhotoGrid& grid)
      : size_(grid.size()), means_(backend, Batches::kCount * size_), squares_(backend, size_) {}

  [[nodiscard]] Moments of(const Batches::Place& place) const {
    return {means_.data() + place.batch * size_, squares_.data(),
            1 / static_cast<float>(place.size)};
  }

  /// Fills in the result's pictures and its verdict.
  void summarize(const Picture& noisy, const PhotoLayout& layout, const PhotoLayout::Scale& scale,
                 const Levels& levels, const Batches& batches, Denoised& result) const {
    const std::vector<float> means = means_.read();
    const std::vector<float> squares = squares_.read();
    const int chains = layout.grid().planes / layout.channels();
    Pooling pooling(batches.used() * chains, 1.0 * batches.total() * chains);
    std::vector<Pooling::Batch> pixel_means(std::size_t{1} * batches.used() * chains);
    result.mean = noisy;
    result.uncertainty = noisy;
    result.uncertainty.depth = Depth::float32;

    const auto summarize_value = [&](int x, int y, int channel) {
      double within_batches = 0;
      auto pixel_mean = pixel_means.begin();
      for (int chain = 0; chain < chains; ++chain) {
        const std::int64_t i = layout.index(layout.plane(chain, channel % layout.channels()), x, y);
        within_batches += squares[i];
        for (int batch = 0; batch < batches.used(); ++batch) {
          *pixel_mean++ = {1.0 * batches.size(batch), means[batch * size_ + i]};
        }
      }
      const Pooling::Pooled pooled = pooling.pool(pixel_means);
      const double variance = std::max(within_batches + pooled.squares, 0.0) / pooling.draws();
      pooling.add(pooled, variance);

      // The spread about the estimate is short of the spread about the truth by its squared error,
      // twice: once for the mean that the draws share, and once for the estimate's own error.
      const double deviation =
          scale.unit * std::sqrt(variance + 2 * pooling.error_variance(pooled));
      const double mean = scale.to_picture(pooled.mean);
      const double clipped = levels.clip(mean);
      // The clean picture was clipped too, which narrows what lies beyond black or white.
      const double reach = std::max(levels.clip(mean + 2 * deviation) - clipped,
                                    clipped - levels.clip(mean - 2 * deviation));
      result.mean.values[noisy.index(x, y, channel)] = static_cast<float>(clipped);
      result.uncertainty.values[noisy.index(x, y, channel)] = static_cast<float>(reach / 2);
    };
    for (int y = 0; y < noisy.height; ++y) {
      for (int x = 0; x < noisy.width; ++x) {
        for (int channel = 0; channel < noisy.channels; ++channel) summarize_value(x, y, channel);
      }
    }
    pooling.judge(result, std::ssize(noisy.values), scale.unit);
  }

 private:
  std::int64_t size_;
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
  const PhotoLayout layout(noisy, distinct_channels(noisy), plan.chains);

  std::vector<double> sigmas(layout.grid().planes);
  for (int plane = 0; plane < layout.grid().planes; ++plane) {
    sigmas[plane] = plane >= layout.channels() ? sigmas[plane - layout.channels()]
                    : options.sigma            ? *options.sigma
                                               : guess_noise(noisy, plane, levels);
  }
  const PhotoLayout::Scale scale = scale_for(levels, std::ranges::max(sigmas));
  for (double& sigma : sigmas) sigma /= scale.unit;

  PhotoField::Settings settings{.infer_noise = !options.sigma};
  if (levels.clips) {
    // Whatever rounded to black or white is censored.
    settings.black = scale.to_field(levels.black + 0.5);
    settings.white = scale.to_field(levels.white - 0.5);
  }
  Backend& backend = run.open_backend(
      {.core_seconds = kCoreSecondsAnUpdate * plan.updates(noisy.pixels() * layout.channels()),
       .bytes = kBytesASite * static_cast<double>(layout.grid().size())});
  const PixelMoments moments(backend, layout.grid());

  Denoised result;
  const Batches batches = [&] {
    PhotoField field(backend, layout.grid(), settings);
    field.set_prior(prior);
    field.start(layout.start(scale), layout.data(scale), sigmas, noisy.pixels());
    const Batches done = run.loop(plan, [&](const Sweep& sweep) {
      field.draw_labels(sweep.clock, sweep.observed.has_value());
      field.draw_pixels(sweep.clock, sweep.observed ? moments.of(*sweep.observed) : Moments{});
    });
    result.sigma = options.sigma.value_or(scale.unit * root_mean_square_sigma(field.noise()));
    return done;
  }();  // The field is freed here, before the summary takes its own memory.
  moments.summarize(noisy, layout, scale, levels, batches, result);
  return result;
}

}  // namespace heatbath
