// Contrastive divergence on the posterior. A clean crop is itself a draw from the true posterior of
// its noisy copy. A chain started there drifts towards the model's posterior, and the difference
// between the two in the energy's gradient says how to make them agree.

#include "heatbath/train.hpp"

#include "host/learn/clique_statistics.hpp"
#include "host/learn/crops.hpp"
#include "host/learn/prior_optimizer.hpp"
#include "host/model/photo_field.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

constexpr PhotoGrid kGrid{Crops::kWidth, Crops::kHeight, /*planes=*/4};
constexpr int kChainSweeps = 16;

/// How many draws of the labels each side of the contrast averages.
constexpr int kDraws = 2;
constexpr int kTicksAStep = kChainSweeps + kDraws;

constexpr int kMaxSteps = 1'000'000;

CliqueStatistics contrast_of(PhotoField& field, const CropBatch& batch, const Clock& step) {
  const int cliques =
      kGrid.planes * (kGrid.width - clique::kReach) * (kGrid.height - clique::kReach);
  const float weight = 1 / static_cast<float>(kDraws * cliques);
  CliqueStatistics contrast;
  field.start(batch.clean, batch.noisy, batch.noise);
  for (int tick = 0; tick < kTicksAStep; ++tick) {
    const Clock clock{step.seed, step.sweep * kTicksAStep + tick};
    const bool at_data = tick < kDraws;
    if (!at_data) field.draw_pixels(clock);
    field.draw_labels(clock);
    if (at_data || tick >= kTicksAStep - kDraws) {
      contrast.add(kGrid, field.pixels(), field.labels(), at_data ? weight : -weight);
    }
  }
  return contrast;
}

}  // namespace

Trained train(std::span<const Picture> clean, const TrainOptions& options) {
  const int steps = in_range("steps", options.steps, 1, kMaxSteps);
  Run run(options.run, backend_choice(options.run));
  const Crops crops(clean);
  // Four tiles cannot fill a GPU, so the job gives no reason to wake one.
  PhotoField field(run.open_backend({}), kGrid, {.passes = 4, .relaxation = 1.7F});
  PriorOptimizer optimizer(run.seed());
  run.loop({.chains = kGrid.planes, .warmup = 0, .sweeps = steps}, [&](const Sweep& step) {
    field.set_prior(PriorTables(optimizer.prior()));
    optimizer.step(contrast_of(field, crops.draw(kGrid, step.clock), step.clock),
                   1.0 * step.clock.sweep / steps);
  });
  return {optimizer.prior(), run.report()};
}

}  // namespace heatbath
