#pragma once

#include <utility>
#include <vector>

#include "host/infer/graph_field.hpp"

namespace heatbath {

/// Keeps snapshots at even intervals over a run of any length, enough for so many samples.
class SampleStore {
 public:
  SampleStore(const GraphField& field, int samples);

  /// The sweeps that are sure to give enough.
  [[nodiscard]] int least_sweeps() const { return static_cast<int>(most_snapshots_); }

  /// Call it after each observed sweep.
  void offer();

  /// From the sweeps after the first `forgotten`, as far apart as can be.
  [[nodiscard]] Lists<int> samples(int forgotten) const;

  void describe(const Archive& archive);

 private:
  const GraphField& field_;
  int samples_;
  std::size_t most_snapshots_;
  int sweeps_ = 0;
  int interval_ = 1;
  std::vector<std::pair<int, Snapshot>> snapshots_;  ///< With the sweeps before each.
};

}  // namespace heatbath
