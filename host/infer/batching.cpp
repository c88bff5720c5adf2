#include "host/infer/batching.hpp"

#include <algorithm>

namespace heatbath {

std::vector<int> Batching::add_stage(const std::vector<Lump>& lumps) {
  // A small stage is shared among a tile's batches; a large one has many.
  constexpr double kLeastWork = 100;
  constexpr double kMostWork = 700;
  double total = 0;
  for (const Lump& lump : lumps) total += lump.work;
  const double enough = std::clamp(total / OnBatches::kTileBatches, kLeastWork, kMostWork);

  std::vector<int> sizes;
  double work = enough;
  for (const Lump& lump : lumps) {
    if (work >= enough) {
      batch_starts_.push_back(batch_starts_.back());
      sizes.push_back(0);
      work = 0;
    }
    batch_starts_.back() += lump.items;
    ++sizes.back();
    work += lump.work;
  }
  stage_starts_.push_back(batches());
  return sizes;
}

Launcher::Launcher(Backend& backend, const Batching& batching)
    : tiles_to_fill_(backend.tiles_to_fill()),
      stage_starts_(batching.stage_starts_),
      stages_(backend, batching.stage_starts_),
      batches_(backend, batching.batch_starts_) {}

std::vector<OnBatches> Launcher::launches(const Replicas& replicas) const {
  const int stages = static_cast<int>(stage_starts_.size()) - 1;
  const int batches_a_stage = std::max(batches() / std::max(stages, 1), 1);
  OnBatches job{replicas, stages_.data(), batches_.data(), 0, stages, 1, 1};
  if (replicas.groups >= tiles_to_fill_ || batches_a_stage < 2 * OnBatches::kTileBatches) {
    const int wanted = ceil_div(OnBatches::kTileBatches, batches_a_stage);
    job.groups_a_tile = std::clamp(replicas.groups / (4 * tiles_to_fill_), 1, wanted);
    return {job};
  }
  std::vector<OnBatches> jobs(stages, job);
  for (int stage = 0; stage < stages; ++stage) {
    jobs[stage].first_stage = stage;
    jobs[stage].end_stage = stage + 1;
    jobs[stage].slices =
        ceil_div(stage_starts_[stage + 1] - stage_starts_[stage], OnBatches::kTileBatches);
  }
  return jobs;
}

}  // namespace heatbath
