#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "heatbath/potts.hpp"
#include "host/model/lattice_field.hpp"
#include "host/sampler/batches.hpp"

namespace heatbath {

/// How often each site has each label at one beta. The draws go into two batches, whose
/// disagreement shows the error: the even and the odd chains, or the stretches of a single one.
class Marginals {
 public:
  static double bytes(const Ensemble& ensemble, int labels);

  /// Throws InputError if a count could overflow.
  Marginals(const LatticeField& field, int beta, int labels, int planned_draws);

  /// One draw of every chain.
  void add();

  /// Sets the marginals, their spread, and the error that the batches show.
  void give(PottsResult& result);

  /// Each batch's counts are kept as [site][label], since blocks depend on the back end.
  void describe(const Archive& archive);

 private:
  struct Batch {
    Buffer<std::uint32_t> recent;
    Buffer<std::uint32_t> totals;
    int recent_groups = 0;
    double draws = 0;
  };

  /// Where a label's totals start, of which each lattice of a group has one.
  [[nodiscard]] std::int64_t first_total(const SitePlace& place, int label) const {
    return place.in_blocks(labels_ * kLabelsAWord, label * kLabelsAWord + place.slot);
  }

  void describe(const Archive& archive, Batch& batch);
  void tally(Batch& batch, int parity, int first_group, int end_group, bool empties);

  const LatticeField& field_;
  int beta_;
  int labels_;
  Batches stretches_;
  std::vector<Batch> batches_;
};

}  // namespace heatbath
