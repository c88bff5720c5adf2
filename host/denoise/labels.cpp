// Denoising a label map: a Potts lattice whose labels are the picture's colours.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "heatbath/error.hpp"
#include "host/denoise/flip_survey.hpp"
#include "host/denoise/models.hpp"
#include "host/denoise/thin_lines.hpp"
#include "host/denoise/verdict.hpp"
#include "host/lattice/lattices.hpp"

namespace heatbath {
namespace {

constexpr Plan kDefaultPlan{.chains = 2, .warmup = 32, .sweeps = 96};

struct LabelMap {
  std::vector<std::uint8_t> labels;
  std::vector<std::int64_t> examples;  ///< A pixel of each label's colour.
};

LabelMap labels_of(const Picture& picture) {
  LabelMap map;
  std::map<std::array<float, 3>, std::uint8_t> palette;
  for (std::int64_t pixel = 0; pixel < picture.pixels(); ++pixel) {
    std::array<float, 3> colour{};
    std::ranges::copy(colour_of(picture, pixel), colour.begin());
    const auto [entry, is_new] = palette.try_emplace(colour, palette.size());
    if (is_new) map.examples.push_back(pixel);
    if (palette.size() > kMaxLabels) {
      throw InputError(
          "the labels model takes a picture of at most 256 colours, and this has more");
    }
    map.labels.push_back(entry->second);
  }
  return map;
}

/// The noise replaces a pixel with any of the other labels alike.
double flip_rate_of(const Picture& noisy, int labels) {
  const Windows windows = count_windows(noisy);
  const double rate = windows.lone / std::max(windows.surrounded, 1.0);
  if (rate > 0.7 * (labels - 1) / labels || windows.surrounded < 0.001 * windows.all) {
    throw InputError(
        "the picture has too few flat areas to tell noise from labels; the labels model needs "
        "regions in which at least about half of the pixels are right");
  }
  return rate;
}

}  // namespace

Denoised denoise_labels(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  const Plan plan = kDefaultPlan.with(options.effort);
  const LabelMap map = labels_of(noisy);
  const int labels = std::max(static_cast<int>(map.examples.size()), 2);
  const double rate = flip_rate_of(noisy, labels);
  const double log_odds = std::log((1 - rate) * (labels - 1) / rate);

  // Strong enough to order so many labels, and for five neighbours to outvote a pixel's own.
  const double coupling = rate == 0 ? 0 : std::max(0.8 + std::log(labels) / 4, log_odds / 4.5);

  require_memory(sizeof(float) * static_cast<double>(noisy.pixels() * labels));
  std::vector<float> costs(noisy.pixels() * labels, static_cast<float>(log_odds));
  for (std::int64_t pixel = 0; pixel < noisy.pixels(); ++pixel) {
    costs[pixel * labels + map.labels[pixel]] = 0;
  }
  // The prior would wipe out any line one pixel wide, so these count for more than all their bonds.
  for (const std::int64_t pixel : thin_line_pixels(map.labels, noisy.width, rate / (labels - 1))) {
    costs[pixel * labels + map.labels[pixel]] = static_cast<float>(-8 * coupling);
  }
  PottsOptions model;
  model.unary = {std::span<const float>(costs), {noisy.height, noisy.width, labels}};
  model.betas = {coupling};
  model.neighbours = 8;
  model.start = Start::ordered;
  model.keep_marginals = true;
  model.effort = {plan.chains, plan.warmup, plan.sweeps};
  const PottsResult posterior = potts(model, run);

  Denoised result;
  result.mean = noisy;
  result.uncertainty = {noisy.width, noisy.height, 1, Depth::float32, {}};
  for (std::int64_t pixel = 0; pixel < noisy.pixels(); ++pixel) {
    const auto chances = std::span(posterior.marginals).subspan(pixel * labels, labels);
    const auto likeliest = std::ranges::max_element(chances);
    std::ranges::copy(colour_of(noisy, map.examples[likeliest - chances.begin()]),
                      result.mean.values.begin() + pixel * noisy.channels);
    result.uncertainty.values.push_back(1 - *likeliest);
  }
  result.flip_rate = rate;
  result.coupling = coupling;
  result.monte_carlo_error = posterior.marginal_error;
  result.converged =
      posterior.marginal_error &&
      std::sqrt(Verdict::kLeastDraws) * *posterior.marginal_error <= posterior.marginal_spread;
  return result;
}

}  // namespace heatbath
