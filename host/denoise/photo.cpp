// Denoising a photograph: which channels and parts make a field, and how long each is sampled.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/denoise/models.hpp"
#include "host/denoise/mosaic.hpp"
#include "host/denoise/noisy_region.hpp"
#include "host/denoise/photo_chains.hpp"
#include "host/denoise/unsampled.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

constexpr double kCoreSecondsAnUpdate = 1e-7;

/// A field of so many pixels, over all of its chains, takes some hundreds of MiB.
constexpr int kPartPixels = 1'600'000;
constexpr double kBytesASite = 20 * sizeof(float);

/// So many sweeps lie between two samples, unless the caller sets the sweeps.
constexpr int kSweepsASample = 8;

Plan plan_for(const DenoiseOptions& options) {
  Plan plan{.chains = 2, .warmup = 4, .sweeps = 42};
  if (options.quality == Quality::fast) plan = {.chains = 1, .warmup = 2, .sweeps = 10};
  if (options.quality == Quality::best) plan = {.chains = 4, .warmup = 24, .sweeps = 200};
  const int samples = in_range("samples", options.samples, 0, Plan::kMaxSweeps / kSweepsASample);
  plan.sweeps = std::max(plan.sweeps, kSweepsASample * samples);
  plan = plan.with(options.effort);
  if (samples > plan.sweeps) {
    throw InputError(fmt::format("{} samples need as many sweeps, not {}", samples, plan.sweeps));
  }
  return plan;
}

/// Channels are not the colours of a scene, but merged as in fluorescence pictures, if one spans
/// far less than another or is a copy of it. Throws InputError if a channel has no value at all.
std::vector<PhotoView> views_of(const Picture& picture, const std::vector<std::uint8_t>& mask) {
  const PhotoView whole(picture, 0, picture.channels, mask);
  std::vector<float> least(picture.channels, kInfinity);
  std::vector<float> greatest(picture.channels, -kInfinity);
  std::vector<bool> equals_next(picture.channels, true);
  whole.for_each_value([&](int x, int y, int channel, float value) {
    if (value != whole.at(x, y, (channel + 1) % picture.channels)) equals_next[channel] = false;
    least[channel] = std::min(least[channel], value);
    greatest[channel] = std::max(greatest[channel], value);
  });
  std::vector<PhotoView> apart;
  std::vector<float> spans;
  for (int channel = 0; channel < picture.channels; ++channel) {
    if (least[channel] > greatest[channel]) {
      throw InputError("every pixel is masked or NaN, so there is nothing to fill them in from");
    }
    spans.push_back(greatest[channel] - least[channel]);
    apart.emplace_back(picture, channel, 1, mask);
  }
  const auto [narrowest, widest] = std::ranges::minmax(spans);
  const bool is_merged = 4 * narrowest <= widest || std::ranges::count(equals_next, true) > 0;
  return is_merged ? apart : std::vector{whole};
}

/// Where noise covers only a part of a view, that part and then the rest are denoised apart.
std::vector<PhotoView> split_by_noise(const std::vector<PhotoView>& views) {
  std::vector<PhotoView> split;
  for (const PhotoView& view : views) {
    if (const auto is_noisy = find_noisy_region(view); is_noisy.empty()) {
      split.push_back(view);
    } else {
      split.push_back(view.confined_to(is_noisy, 1));
      split.push_back(view.confined_to(is_noisy, 0));
    }
  }
  return split;
}

/// The built-in prior's are made once, since that takes longer than to denoise a tiny picture.
PriorTables tables_for(const std::optional<Prior>& own, int channels) {
  if (own) return PriorTables(channels == 1 ? own->grey : own->colour);
  static const PriorTables grey(Prior::builtin().grey);
  static const PriorTables colour(Prior::builtin().colour);
  return channels == 1 ? grey : colour;
}

Picture zeros_like(const Picture& picture, Depth depth) {
  return {picture.width, picture.height, picture.channels, depth,
          std::vector<float>(picture.values.size())};
}

double root_mean_square_sigma(const std::vector<ChannelNoise>& noise) {
  double sum = 0;
  for (const ChannelNoise& channel : noise) sum += channel.sigma * channel.sigma;
  return std::sqrt(sum / static_cast<double>(noise.size()));
}

Denoised denoise_scene(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  const Plan plan = plan_for(options);
  if (options.prior) check_prior(*options.prior);
  std::vector<PhotoView> views = views_of(noisy, options.mask);
  if (!options.sigma) views = split_by_noise(views);
  const auto parts = cut_into_parts(noisy.width, noisy.height, kPartPixels / plan.chains);

  const auto values = static_cast<double>(noisy.values.size());
  const auto sites = static_cast<double>(parts[0].grid(plan.chains, noisy.channels).size());
  const int pictures = 1 + (options.uncertainty ? 1 : 0) + options.samples;
  const auto fields = static_cast<double>(views.size() * parts.size());
  Backend& backend = run.open_backend(
      {.core_seconds = kCoreSecondsAnUpdate * plan.updates(std::ssize(noisy.values)),
       .sweeps = plan.all_sweeps() * fields,
       .bytes = kBytesASite * sites});
  require_memory(kBytesASite * sites +
                 sizeof(float) * (pictures * values + options.samples * sites / plan.chains));

  Denoised result;
  result.mean = zeros_like(noisy, noisy.depth);
  if (options.uncertainty) result.uncertainty = zeros_like(noisy, Depth::float32);
  result.samples.assign(options.samples, result.mean);

  PhotoChains chains(run, backend, plan, options, fields);
  for (PhotoView& view : views) {
    const PhotoSurvey survey(view, options.sigma);
    const PriorTables tables = tables_for(options.prior, view.channels());
    PhotoResult sum(view, survey, result);
    chains.sample(view, survey, tables, parts, sum);
    sum.finish();
    add_unsampled_spread(view, survey, run.seed(), result);
  }
  chains.verdict().give(result);
  result.sigma = options.sigma.value_or(root_mean_square_sigma(result.noise));
  return result;
}

/// To the prior a mosaic is all noise, while each of its colours alone is a photograph.
Denoised denoise_mosaic(Picture noisy, DenoiseOptions options, Run& run) {
  sort_mosaic(noisy.values, noisy.width, noisy.height, /*back=*/false);
  sort_mosaic(options.mask, noisy.width, noisy.height, /*back=*/false);
  Denoised result = denoise_scene(noisy, options, run);
  const auto restore = [&](Picture& picture) {
    sort_mosaic(picture.values, noisy.width, noisy.height, /*back=*/true);
  };
  restore(result.mean);
  restore(result.uncertainty);
  std::ranges::for_each(result.samples, restore);
  return result;
}

}  // namespace

Denoised denoise_photo(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  return is_mosaic(noisy) ? denoise_mosaic(noisy, options, run)
                          : denoise_scene(noisy, options, run);
}

}  // namespace heatbath
