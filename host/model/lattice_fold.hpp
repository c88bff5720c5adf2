#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "host/model/lattice_shape.hpp"

namespace heatbath {

/// Layers `first`, `first + 2` and so on, all of whose neighbours are the same distance away.
struct Stretch {
  std::int64_t first;
  std::int64_t layers;
};

/// An axis folded into the slots of a word: coordinate = fold x layers + layer. So the neighbours
/// of a word are whole words, and only the outer layers shift.
struct FoldedAxis {
  /// With at most `most_folds`.
  FoldedAxis(std::int64_t axis_length, int most_folds);

  /// Between them they cover the layers from `first` up to `end`. Each that touches a layer outside
  /// those is a single layer.
  [[nodiscard]] std::vector<Stretch> stretches(std::int64_t first, std::int64_t end) const;
  [[nodiscard]] std::vector<Stretch> stretches() const { return stretches(0, layers); }

  /// The layers that may hold a neighbour of a layer's sites, perhaps with repeats and itself.
  [[nodiscard]] std::array<std::int64_t, 3> beside(std::int64_t layer) const;

  /// That of the axis's last site.
  [[nodiscard]] std::int64_t last_layer() const { return (length - 1) % layers; }

  bool operator==(const FoldedAxis&) const = default;

  std::int64_t length;
  std::int64_t layers;  ///< Even if there are folds, so that a word's sites have one parity.
  int folds;
};

struct WordAndSlot {
  std::int64_t word;
  int slot;
};

/// Where each site of a lattice is kept. Along the lane axis the even layers come first and then
/// the odd ones, so that consecutive words have one colour.
struct LatticeFold {
  /// The fold that sweeps so many chains fastest, with `slots` sites to a word.
  static LatticeFold best(const LatticeShape& shape, int slots, int chains);

  /// Whether it is among those that best() chooses from, for any number of chains.
  [[nodiscard]] bool suits(const LatticeShape& shape, int slots) const;

  /// The words are those of the first lattice of a group.
  [[nodiscard]] WordAndSlot place_of(const Point& at) const;
  [[nodiscard]] std::int64_t word_of(const Point& layers) const;
  [[nodiscard]] Point layers_of(std::int64_t word) const;

  /// It may lie beyond the lattice.
  [[nodiscard]] Point point_of(const Point& layers, int slot) const;

  [[nodiscard]] int slots_used() const { return axes[0].folds * axes[1].folds * axes[2].folds; }
  [[nodiscard]] const FoldedAxis& outermost() const { return axes[order[0]]; }
  [[nodiscard]] int lane_axis() const { return order[2]; }
  [[nodiscard]] std::int64_t group_words() const;

  /// How many blocks of kMaxLanes words it takes to visit a group's sites, colour by colour. This
  /// may be a little too many.
  [[nodiscard]] double blocks(const LatticeShape& shape) const;

  std::array<FoldedAxis, 3> axes;
  std::array<int, 3> order;  ///< Of the axes in memory, from the outermost.
  int width;                 ///< The lattices in a group.
};

}  // namespace heatbath
