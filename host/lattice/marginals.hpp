#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "heatbath/array.hpp"
#include "host/model/lattice_field.hpp"
#include "host/model/on_host.hpp"
#include "host/sampler/batches.hpp"

namespace heatbath {

/// How often each site has each label at one beta. The draws go into two batches, whose
/// disagreement shows the error: the even and the odd chains, or the stretches of a single one.
/// Each process counts its own share, and all must make the same calls.
class Marginals {
 public:
  /// Root mean squares over the sites, of a site's marginals all together.
  struct Spreads {
    double of_a_draw;
    double from_even;                       ///< From the same chance for every label.
    std::optional<double> between_batches;  ///< As an error. Empty while a batch has no draws.
  };

  static double bytes(const Ensemble& ensemble, int labels);

  /// Throws InputError if a count could overflow.
  Marginals(const LatticeField& field, int beta, int labels, int planned_draws);

  /// One draw of every chain.
  void add();

  /// Gives the first process's sink the marginals, as [site][label].
  Spreads give(const ArraySink<float>& sink);

  /// Each batch's counts are kept as [site][label], since blocks depend on the back end.
  void describe(const Archive& archive);

 private:
  struct Batch {
    Buffer<std::uint32_t> recent;
    Buffer<std::uint32_t> totals;
    int recent_groups = 0;
    double draws = 0;
  };

  /// Among those of the slab of one lattice.
  [[nodiscard]] std::int64_t site_number(std::int64_t word, int slot) const;

  /// Calls `visit(i, totals)` for each own site and label among `sites`, which is count i of those,
  /// with a total for each lattice of a group.
  void for_each_count(const IndexRange& sites, std::span<std::uint32_t> totals,
                      const auto& visit) const;

  /// [site][label], over all the processes.
  [[nodiscard]] std::vector<std::int64_t> counts(const IndexRange& sites,
                                                 std::span<std::uint32_t> totals) const;

  /// With the recent counts emptied into them.
  OnHost<std::uint32_t> flushed_totals(Batch& batch);

  void describe(const Archive& archive, Batch& batch);
  void tally(Batch& batch, int parity, int first_group, int end_group, bool empties);

  const LatticeField& field_;
  int labels_;
  IndexRange groups_;                 ///< The beta's, among those of all betas.
  IndexRange own_;                    ///< Those of them that this process has a share of.
  std::vector<std::int64_t> places_;  ///< Of each own site's first total, by its number.
  Batches stretches_;
  std::vector<Batch> batches_;
};

}  // namespace heatbath
