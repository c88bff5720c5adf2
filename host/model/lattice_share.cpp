#include "host/model/lattice_share.hpp"

#include <algorithm>
#include <set>

#include "kernels/portable.hpp"

namespace heatbath {

Slab::Slab(const LatticeFold& fold, int part, int parts)
    : axis_(fold.outermost()),
      layer_words_(fold.axes[fold.order[1]].layers * fold.axes[fold.order[2]].layers * fold.width),
      layers_(IndexRange::part_of(axis_.layers, part, parts)),
      words_{layers_.first * layer_words_,
             part + 1 == parts ? fold.group_words() : layers_.end * layer_words_} {
  std::set<std::int64_t> others;
  for (const Stretch& stretch : axis_.stretches(layers_.first, layers_.end)) {
    for (const std::int64_t layer : axis_.beside(stretch.first)) {
      if (!layers_.has(layer)) others.insert(layer);
    }
  }
  halo_.assign(others.begin(), others.end());
}

bool Slab::is_edge(std::int64_t layer) const {
  return std::ranges::any_of(axis_.beside(layer),
                             [&](std::int64_t other) { return !layers_.has(other); });
}

std::int64_t Slab::place_of(std::int64_t word) const {
  if (words_.has(word)) return word - words_.first;
  const auto in_halo = std::ranges::find(halo_, word / layer_words_) - halo_.begin();
  return words_.size() + in_halo * layer_words_ + word % layer_words_;
}

std::int64_t Slab::kept_words() const {
  return ceil_div(words_.size() + std::ssize(halo_) * layer_words_, kMaxLanes) * kMaxLanes;
}

}  // namespace heatbath
