#pragma once

// An array of values for each site, made or read a batch at a time, so that nobody holds it whole.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host/model/ensemble.hpp"

namespace heatbath {

/// All the sites, by their row-major indices, in batches that take up to 1 MiB.
inline std::vector<IndexRange> site_batches(const LatticeShape& shape, std::size_t bytes_a_site) {
  const auto most = static_cast<std::int64_t>((1U << 20) / bytes_a_site);
  std::vector<IndexRange> batches;
  for (std::int64_t first = 0; first < shape.sites(); first += most) {
    batches.push_back({first, std::min(first + most, shape.sites())});
  }
  return batches;
}

/// Calls `visit(i, word, slot)` for site i of a batch if it is in this process's slab, whose first
/// word is 0.
template <class Visit>
void for_each_own_site(const Ensemble& ensemble, const IndexRange& batch, const Visit& visit) {
  const LatticeFold& fold = ensemble.fold;
  const IndexRange own = ensemble.share().slab.words();
  const int axis = ensemble.shape.fastest_axis();
  const FoldedAxis& along = fold.axes[axis];
  const auto word_at = [&](std::int64_t layer) {
    Point layers{};
    layers[axis] = layer;
    return fold.word_of(layers);
  };
  const auto offset = [odd = word_at(1), pair = word_at(2)](std::int64_t layer) {
    return (layer & 1) * odd + (layer >> 1) * pair;
  };
  // Up to the end of a fold, a row keeps its slot.
  for (std::int64_t site = batch.first; site < batch.end;) {
    const Point at = ensemble.shape.point(site);
    const WordAndSlot first = fold.place_of(at);
    std::int64_t layer = at[axis] % along.layers;
    const std::int64_t row = first.word - offset(layer);
    const std::int64_t end =
        std::min(batch.end, site + std::min(along.layers - layer, along.length - at[axis]));
    for (; site < end; ++site) {
      const std::int64_t word = row + offset(layer++);
      if (own.has(word)) visit(site - batch.first, word - own.first, first.slot);
    }
  }
}

}  // namespace heatbath
