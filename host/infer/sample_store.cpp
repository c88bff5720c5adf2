#include "host/infer/sample_store.hpp"

#include <algorithm>

#include "host/checkpoint/archive.hpp"

namespace heatbath {

// Half may just have been dropped, a quarter is forgotten, and two thirds may be forbidden.
SampleStore::SampleStore(const GraphField& field, int samples)
    : field_(field), samples_(samples), most_snapshots_(10 * ceil_div(samples, field.chains())) {}

void SampleStore::offer() {
  const int sweep = sweeps_++;
  if (samples_ == 0 || sweep % interval_ != 0) return;
  snapshots_.emplace_back(sweep, field_.snapshot());
  if (snapshots_.size() < most_snapshots_) return;
  interval_ *= 2;
  std::erase_if(snapshots_, [&](const auto& kept) { return kept.first % interval_ != 0; });
}

void SampleStore::describe(const Archive& archive) {
  archive.count("sweeps", sweeps_, 0, Plan::kMaxSweeps);
  archive.count("interval", interval_, 1, Plan::kMaxSweeps);
  for (int i = 0; samples_ > 0 && i * interval_ < sweeps_; ++i) {
    if (archive.is_loading()) snapshots_.emplace_back(i * interval_, field_.snapshot());
    const Archive part = archive.in(std::to_string(i));
    snapshots_[i].second.describe(part);
    if (archive.is_loading()) field_.check_words(part, snapshots_[i].second.words());
  }
}

Lists<int> SampleStore::samples(int forgotten) const {
  std::vector<std::pair<const Snapshot*, int>> allowed;
  for (int chain = 0; chain < field_.chains(); ++chain) {
    for (const auto& [sweep, snapshot] : snapshots_) {
      if (sweep >= forgotten && snapshot.is_allowed(chain)) allowed.emplace_back(&snapshot, chain);
    }
  }
  const std::size_t count = std::min<std::size_t>(samples_, allowed.size());
  Lists<int> samples;
  samples.values.reserve(count * field_.replicas().variables);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [snapshot, chain] = allowed[i * allowed.size() / count];
    samples.add(snapshot->states(chain));
  }
  return samples;
}

}  // namespace heatbath
