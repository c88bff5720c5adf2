// Denoising a two-colour picture: from the picture to a SpinField, and from its counts back.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "heatbath/error.hpp"
#include "host/denoise/models.hpp"
#include "host/denoise/pooling.hpp"
#include "host/model/parameters.hpp"
#include "host/model/spin_field.hpp"

namespace heatbath {
namespace {

constexpr Plan kDefaultPlan{.chains = 2, .warmup = 64, .sweeps = 128};
constexpr double kCoreSecondsAnUpdate = 3e-10;

std::span<const float> colour_of(const Picture& picture, std::int64_t pixel) {
  return std::span(picture.values).subspan(pixel * picture.channels, picture.channels);
}

bool same_colour(const Picture& picture, std::int64_t a, std::int64_t b) {
  return std::ranges::equal(colour_of(picture, a), colour_of(picture, b));
}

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
      : grid_(grid),
        chains_(plan.chains),
        planes_(planes_for(plan)),
        words_(backend, Batches::kCount * chains_ * chain_words()) {}

  /// With the copy that summarize() reads. The field is small beside them.
  static double bytes(const SpinGrid& grid, const Plan& plan) {
    return 2.0 * Batches::kCount * plan.chains * planes_for(plan) * sizeof(std::uint32_t) *
           static_cast<double>(grid.size());
  }

  [[nodiscard]] BitCounters counters(int batch) const {
    return {words_.data() + chain_words() * chains_ * batch, planes_};
  }

  /// Fills in the result's pictures and its verdict.
  void summarize(const Picture& noisy, const Batches& batches, Denoised& result) const {
    const std::vector<std::uint32_t> words = words_.read();
    const std::int64_t second_colour = next_colour(noisy);
    Pooling pooling(batches.used() * chains_, 1.0 * batches.total() * chains_);
    std::vector<Pooling::Batch> means(std::size_t{1} * batches.used() * chains_);
    result.mean = noisy;
    result.uncertainty = {noisy.width, noisy.height, 1, Depth::float32,
                          std::vector<float>(noisy.pixels())};
    for (std::int64_t pixel = 0; pixel < noisy.pixels(); ++pixel) {
      const int x = static_cast<int>(pixel % noisy.width);
      const std::uint32_t* word = &words[grid_.word(x, static_cast<int>(pixel / noisy.width))];
      for (int i = 0; i < std::ssize(means); ++i) {
        std::uint32_t count = 0;
        for (int plane = 0; plane < planes_; ++plane) {
          count |= (word[i * chain_words() + plane * grid_.size()] >> SpinGrid::bit(x) & 1)
                   << plane;
        }
        const double draws = batches.size(i / chains_);
        means[i] = {draws, count / draws};
      }
      const Pooling::Pooled flipped = pooling.pool(means);
      pooling.add(flipped, flipped.mean * (1 - flipped.mean));
      result.uncertainty.values[pixel] =
          static_cast<float>(std::min(flipped.mean, 1 - flipped.mean));
      if (flipped.mean > 0.5) {
        std::ranges::copy(colour_of(noisy, same_colour(noisy, pixel, 0) ? second_colour : 0),
                          result.mean.values.begin() + pixel * noisy.channels);
      }
    }
    pooling.judge(result, noisy.pixels(), 1);
  }

 private:
  static int planes_for(const Plan& plan) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(plan.sweeps)));
  }
  [[nodiscard]] std::int64_t chain_words() const { return planes_ * grid_.size(); }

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
                        .bytes = FlipCounts::bytes(grid, plan)});
  SpinField field(backend, grid, packed(noisy, grid), plan.chains);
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
