#pragma once

#include <cstdint>

#include "heatbath/process_group.hpp"
#include "host/sampler/index_range.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// The tiles of an ensemble that this process steps. Each process has room for all the chains, and
/// those of the others go stale until they are pooled.
class ChainShare {
 public:
  /// Throws InputError if some process would have no chains.
  ChainShare(ProcessGroup& processes, int chains);

  [[nodiscard]] ProcessGroup& processes() const { return *processes_; }
  [[nodiscard]] int tiles() const { return static_cast<int>(own_.size()); }

  /// The job for the own chains alone.
  [[nodiscard]] ChainJob part_of(ChainJob job) const;

  /// Gives every process the others' values, in rows where each tile in turn has so many for each
  /// of its chains.
  void pool(Buffer<double>& rows, int values_a_chain) const;

 private:
  ProcessGroup* processes_;
  int chains_;
  IndexRange own_;
};

}  // namespace heatbath
