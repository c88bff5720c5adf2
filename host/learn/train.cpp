// Persistent contrastive divergence on the posterior. A clean crop is itself a draw from the true
// posterior of its noisy copy. A chain started there drifts towards the model's posterior, and the
// difference between the two in the energy's gradient says how to make them agree.

#include "heatbath/train.hpp"

#include <deque>
#include <optional>

#include "host/learn/clique_statistics.hpp"
#include "host/learn/crops.hpp"
#include "host/learn/prior_optimizer.hpp"
#include "host/model/photo_field.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

constexpr int kMaxSteps = 1'000'000;

constexpr PhotoGrid kGreyGrid{Crops::kWidth, Crops::kHeight, /*chains=*/4};
constexpr PhotoGrid kColourGrid{Crops::kWidth, Crops::kHeight, /*chains=*/2, /*channels=*/3};

/// Grey is learned in this share of the steps, and colour goes on from it.
constexpr double kGreyShare = 0.7;

/// The steps visit the batches in turn, and a batch is replaced after so many visits. Chains that
/// live a shorter time do not show that the model drifts towards too smooth a picture.
constexpr int kBatches = 32;
constexpr int kVisits = 12;
constexpr int kSweepsAVisit = 7;

/// A new batch takes as many sweeps again, and as many draws of its clean labels, to settle.
constexpr int kTicksAStep = 3 * kSweepsAVisit + 1;

/// Some crops, as a field whose pixels stay clean and one that is sampled.
struct Batch {
  Batch(Backend& backend, const PhotoGrid& grid)
      : clean(backend, grid, {}), drawn(backend, grid, {.relaxation = 1.85F}) {}

  PhotoField clean;
  PhotoField drawn;
};

class Contrasts {
 public:
  Contrasts(Backend& backend, const Crops& crops, const PhotoGrid& grid)
      : backend_(backend), crops_(crops), grid_(grid) {}

  /// The statistics of the next batch's clean crops less those of its draws, per clique.
  CliqueStatistics next(const PriorTables& prior, const Clock& step) {
    const int index = steps_ % kBatches;
    const int round = steps_++ / kBatches;
    const bool is_new = round == 0 || (round + index) % kVisits == 0;
    Batch& batch = round == 0 ? batches_.emplace_back(backend_, grid_) : batches_[index];
    batch.clean.set_prior(prior);
    batch.drawn.set_prior(prior);

    Clock clock{step.seed, step.sweep * kTicksAStep};
    const auto sweep = [&] {
      batch.drawn.draw_labels(clock);
      batch.drawn.draw_pixels(clock);
    };
    if (is_new) {
      const PhotoStart start = crops_.draw(grid_, step);
      batch.clean.start(start);
      batch.drawn.start(start);
      for (int i = 0; i < kSweepsAVisit; ++i, ++clock.sweep) batch.clean.draw_labels(clock);
    }
    for (int i = 0; i < (is_new ? 2 : 1) * kSweepsAVisit; ++i, ++clock.sweep) sweep();
    batch.clean.draw_labels(clock);

    const float weight = 1 / static_cast<float>(grid_.chains * (grid_.width - clique::kReach) *
                                                (grid_.height - clique::kReach));
    CliqueStatistics contrast;
    contrast.add(grid_, batch.clean.pixels(), batch.clean.labels(), weight);
    contrast.add(grid_, batch.drawn.pixels(), batch.drawn.labels(), -weight);
    return contrast;
  }

 private:
  Backend& backend_;
  const Crops& crops_;
  PhotoGrid grid_;
  std::deque<Batch> batches_;
  int steps_ = 0;
};

}  // namespace

Trained train(std::span<const Picture> clean, const TrainOptions& options) {
  const int steps = in_range("steps", options.steps, 1, kMaxSteps);
  Run run(options.run, backend_choice(options.run));
  const Crops crops(clean);
  // Four tiles cannot fill a GPU, so the job gives no reason to wake one.
  Backend& backend = run.open_backend({});
  Contrasts grey(backend, crops, kGreyGrid);
  Contrasts colour(backend, crops, kColourGrid);
  PriorOptimizer optimizer(run.seed());
  std::optional<Prior::Mixture> learned_grey;
  const auto turn_to_colour = [&] {
    if (learned_grey) return;
    learned_grey = optimizer.mixture();
    optimizer.add_chroma();
  };
  run.follow_schedule(
      {.chains = kGreyGrid.chains, .warmup = 0, .sweeps = steps},
      [&](const Clock& step, double done) {
        if (done > kGreyShare) turn_to_colour();
        const PriorTables prior(optimizer.mixture());
        optimizer.step((learned_grey ? colour : grey).next(prior, step),
                       learned_grey ? (done - kGreyShare) / (1 - kGreyShare) : done / kGreyShare);
      });
  turn_to_colour();
  return {{*learned_grey, optimizer.mixture()}, run.report()};
}

}  // namespace heatbath
