// Denoising a two-colour picture: from the picture to a SpinField, and from its counts back.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "heatbath/error.hpp"
#include "host/denoise/flip_survey.hpp"
#include "host/denoise/models.hpp"
#include "host/denoise/verdict.hpp"
#include "host/model/parameters.hpp"
#include "host/model/spin_field.hpp"

namespace heatbath {
namespace {

constexpr Plan kDefaultPlan{.chains = 2, .warmup = 64, .sweeps = 128};
constexpr double kCoreSecondsAnUpdate = 3e-10;

/// The first pixel whose colour is neither that of pixel 0 nor that of `other`, or 0 if none is.
std::int64_t next_colour(const Picture& picture, std::int64_t other = 0) {
  for (std::int64_t pixel = other; pixel < picture.pixels(); ++pixel) {
    if (!same_colour(picture, pixel, 0) && !same_colour(picture, pixel, other)) return pixel;
  }
  return 0;
}

/// A set bit is a pixel that differs from pixel 0.
std::vector<std::uint32_t> packed(const Picture& picture, const SpinGrid& grid) {
  std::vector<std::uint32_t> words(grid.size());
  std::int64_t pixel = 0;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      words[grid.word(x, y)] |= (same_colour(picture, pixel++, 0) ? 0U : 1U) << SpinGrid::bit(x);
    }
  }
  return words;
}

/// How often each site differed from the data, in each batch of each chain.
class FlipCounts {
 public:
  FlipCounts(Backend& backend, const SpinGrid& grid, const Plan& plan)
      : backend_(backend),
        grid_(grid),
        chains_(plan.chains),
        planes_(planes_for(plan)),
        words_(backend, Batches::kCount * chains_ * chain_words()) {}

  /// The field is small beside them.
  static double bytes(const SpinGrid& grid, const Plan& plan) {
    return 1.0 * Batches::kCount * plan.chains * planes_for(plan) * sizeof(std::uint32_t) *
           static_cast<double>(grid.size());
  }

  [[nodiscard]] BitCounters counters(int batch) const {
    return {words_.data() + chain_words() * chains_ * batch, planes_};
  }

  /// Fills in the result's pictures and its verdict.
  void summarize(const Picture& noisy, const Batches& batches, Denoised& result) const {
    constexpr float kVarianceUnit = 0x1p-30F;
    const Pool pool(backend_, chains_, batches, kVarianceUnit);
    const Buffer<float> flipped(backend_, noisy.pixels());
    backend_.launch(SummarizeSpins{grid_, counters(0), pool.pooling(), flipped.data()}, {});
    result.uncertainty = {noisy.width, noisy.height, 1, Depth::float32, flipped.read()};
    Verdict verdict;
    verdict.add(pool, 1.0 * grid_.width * grid_.height, 1);
    verdict.give(result);

    const std::int64_t second_colour = next_colour(noisy);
    result.mean = noisy;
    for (std::int64_t pixel = 0; pixel < noisy.pixels(); ++pixel) {
      float& chance = result.uncertainty.values[pixel];
      if (chance <= 0.5F) continue;
      chance = std::max(1 - chance, 0.0F);
      std::ranges::copy(colour_of(noisy, same_colour(noisy, pixel, 0) ? second_colour : 0),
                        result.mean.values.begin() + pixel * noisy.channels);
    }
  }

 private:
  static int planes_for(const Plan& plan) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(plan.sweeps)));
  }
  [[nodiscard]] std::int64_t chain_words() const { return planes_ * grid_.size(); }

  Backend& backend_;
  SpinGrid grid_;
  int chains_;
  int planes_;
  Buffer<std::uint32_t> words_;
};

/// The mean over the chains of one of their parameters.
double mean_parameter(const std::vector<Parameter>& parameters, int which) {
  double sum = 0;
  for (std::size_t i = which; i < parameters.size(); i += DrawSpins::kParameters) {
    sum += posterior_mean(parameters[i]);
  }
  return sum * DrawSpins::kParameters / static_cast<double>(parameters.size());
}

}  // namespace

bool has_at_most_two_colours(const Picture& picture) {
  return next_colour(picture, next_colour(picture)) == 0;
}

Denoised denoise_binary(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  if (!has_at_most_two_colours(noisy)) {
    throw InputError("the binary model needs a picture of two colours, and this one has more");
  }
  const Plan plan = kDefaultPlan.with(options.effort);
  const SpinGrid grid{noisy.width, noisy.height};
  Backend& backend =
      run.open_backend({.core_seconds = kCoreSecondsAnUpdate * plan.updates(noisy.pixels()),
                        .sweeps = plan.all_sweeps(),
                        .bytes = FlipCounts::bytes(grid, plan)});
  SpinField field(backend, grid, packed(noisy, grid), plan.chains, bounds_for(noisy));
  const FlipCounts counts(backend, grid, plan);
  const Batches batches = run.loop(plan, [&](const Sweep& sweep) {
    field.sweep(sweep.clock,
                sweep.observed ? counts.counters(sweep.observed->batch) : BitCounters{});
  });

  Denoised result;
  counts.summarize(noisy, batches, result);
  const std::vector<Parameter> parameters = field.parameters();
  result.flip_rate = 1 / (1 + std::exp(-mean_parameter(parameters, DrawSpins::kFlips)));
  result.coupling = -mean_parameter(parameters, DrawSpins::kBonds) / 4;
  return result;
}

}  // namespace heatbath
