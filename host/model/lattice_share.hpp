#pragma once

#include <cstdint>
#include <vector>

#include "host/model/lattice_fold.hpp"
#include "host/sampler/index_range.hpp"

namespace heatbath {

/// What one process keeps of a folded lattice: some of its outermost layers, and after those its
/// halo, a copy of each other layer that they touch. A process alone has every layer and no halo.
class Slab {
 public:
  /// There are at most as many parts as outermost layers.
  explicit Slab(const LatticeFold& fold, int part = 0, int parts = 1);

  [[nodiscard]] const IndexRange& layers() const { return layers_; }

  /// Rising.
  [[nodiscard]] const std::vector<std::int64_t>& halo() const { return halo_; }

  /// Whether an own layer touches the halo, and so is in another slab's.
  [[nodiscard]] bool is_edge(std::int64_t layer) const;

  [[nodiscard]] std::int64_t layer_words() const { return layer_words_; }

  /// The own words, as the fold numbers them. The last slab has the padding too.
  [[nodiscard]] const IndexRange& words() const { return words_; }

  /// Where a word of the fold is kept, which is the slab's own or in its halo.
  [[nodiscard]] std::int64_t place_of(std::int64_t word) const;

  /// With the halo, and a multiple of kMaxLanes.
  [[nodiscard]] std::int64_t kept_words() const;

 private:
  FoldedAxis axis_;
  std::int64_t layer_words_;
  IndexRange layers_;
  IndexRange words_;
  std::vector<std::int64_t> halo_;
};

/// A process has the same slab of each of its groups of lattices.
struct LatticeShare {
  IndexRange groups;
  Slab slab;
};

}  // namespace heatbath
