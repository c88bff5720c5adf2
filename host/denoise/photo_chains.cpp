#include "host/denoise/photo_chains.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <utility>

#include "host/denoise/deference.hpp"
#include "host/denoise/photo_start.hpp"
#include "host/model/parameters.hpp"
#include "kernels/lanes/math.hpp"

namespace heatbath {
namespace {

constexpr float kVarianceUnit = 0x1p-14F;

/// The posterior means, over all the chains.
std::vector<PartPosterior::Noise> noise_found(const std::vector<Parameter>& parameters,
                                              const PhotoGrid& grid, const NoiseModel& model) {
  std::vector<PartPosterior::Noise> channels(grid.channels);
  for (int channel = 0; channel < grid.channels; ++channel) {
    const auto mean = [&](int slot) {
      double sum = 0;
      for (int chain = 0; chain < grid.chains; ++chain) {
        sum += posterior_mean(parameters[slot * grid.planes() + grid.plane(chain, channel)]);
      }
      return static_cast<float>(sum / grid.chains);
    };
    PartPosterior::Noise& noise = channels[channel];
    for (int band = 0; band < model.bands; ++band) {
      noise.sigmas[band] = scalar::exp(mean(NoiseModel::kFirstBand + band));
    }
    noise.correlation = (mean(NoiseModel::kAcross) + mean(NoiseModel::kDown)) / 2;
    noise.impulse_rate = scalar::logistic(mean(NoiseModel::kImpulseOdds));
  }
  return channels;
}

}  // namespace

/// A start takes a core as long as two or three parts take a GPU, and as a sweep or two take a CPU.
PhotoChains::PhotoChains(Run& run, Backend& backend, const Plan& plan,
                         const DenoiseOptions& options, double fields)
    : run_(run),
      backend_(backend),
      plan_(plan),
      draws_(options.samples),
      spare_threads_(std::min(threads_for(options.run) - 1, backend.is_gpu() ? 4 : 2)),
      fields_(fields) {}

void PhotoChains::sample(const PhotoView& view, const PhotoSurvey& survey, const PriorTables& prior,
                         std::span<const PhotoPart> parts, PhotoResult& result) {
  const auto policy =
      spare_threads_ > 0 && parts.size() > 1 ? std::launch::async : std::launch::deferred;
  std::deque<std::future<PhotoStart>> starts;
  std::future<void> blending;
  auto unstarted = parts.begin();
  for (const PhotoPart& part : parts) {
    for (; unstarted != parts.end() && std::ssize(starts) <= spare_threads_; ++unstarted) {
      starts.push_back(std::async(
          policy, [&, next = unstarted] { return start_of(view, survey, *next, plan_.chains); }));
    }
    run_.allot(++fields_done_ / fields_);
    PartPosterior posterior = sample(starts.front().get(), survey, prior, part);
    starts.pop_front();
    if (blending.valid()) blending.get();
    blending = std::async(policy, [&, found = std::move(posterior)]() mutable {
      defer_to_data(view, survey, part, found);
      result.add(part, found);
    });
  }
  blending.get();
}

PartPosterior PhotoChains::sample(const PhotoStart& start, const PhotoSurvey& survey,
                                  const PriorTables& prior, const PhotoPart& part) {
  const PhotoGrid grid = part.grid(plan_.chains, static_cast<int>(survey.noise.size()));
  PartPosterior posterior{grid.one_chain(), {}, {}, {}, {}, {}};
  const Buffer<float> means(backend_, Batches::kCount * grid.size());
  const Buffer<float> squares(backend_, grid.size());
  const Batches batches = [&] {
    PhotoField field(backend_, grid, {.noise = survey.model, .infer_noise = true});
    field.set_prior(prior);
    field.start(start);
    std::int64_t observed = 0;
    const Batches done = run_.loop(plan_, [&](const Sweep& sweep) {
      field.draw_labels(sweep.clock, sweep.observed.has_value());
      if (!sweep.observed) return field.draw_pixels(sweep.clock);
      field.draw_pixels(sweep.clock,
                        {means.data() + sweep.observed->batch * grid.size(), squares.data(),
                         1 / static_cast<float>(sweep.observed->size)});
      if (++observed * draws_ / plan_.sweeps > std::ssize(posterior.draws)) {
        posterior.draws.push_back(field.first_pixels());
      }
    });
    if (draws_ > 0 && posterior.draws.empty()) {
      posterior.draws.push_back(field.first_pixels());
    }
    posterior.tags = field.first_tags();
    posterior.noise = noise_found(field.noise(), grid, survey.model);
    return done;
  }();  // The field is freed here, before the summary takes its own memory.

  const Pool pool(backend_, grid.chains, batches, kVarianceUnit);
  const Buffer<float> mean(backend_, posterior.grid.size());
  const Buffer<float> variance(backend_, posterior.grid.size());
  backend_.launch(SummarizePhoto{grid, PhotoPart::kMargin, means.data(), squares.data(),
                                 pool.pooling(), mean.data(), variance.data()},
                  {});
  posterior.mean = mean.read();
  posterior.variance = variance.read();
  // The variances of the opponents sum to the mean of those of red, green and blue.
  verdict_.add(pool, 1.0 * part.columns() * part.rows(), survey.unit);
  return posterior;
}

}  // namespace heatbath
