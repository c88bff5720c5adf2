#include "host/model/lattice_fold.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "kernels/portable.hpp"

namespace heatbath {
namespace {

constexpr std::array<std::array<int, 3>, 3> kOrders{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}}};

/// The ways to fold an axis, each once.
std::vector<FoldedAxis> foldings(std::int64_t length, int slots) {
  std::vector<FoldedAxis> all;
  for (int folds = 1; folds <= slots; ++folds) {
    if (const FoldedAxis axis(length, folds); axis.folds == folds) all.push_back(axis);
  }
  return all;
}

/// The time of a sweep of one group, in that of a simple block.
double work_of(const LatticeFold& fold, const LatticeShape& shape) {
  constexpr double kShifting = 0.2;
  double simple_share = 1;
  for (const FoldedAxis& axis : fold.axes) {
    if (axis.folds > 1) simple_share *= 1 - 2 / static_cast<double>(axis.layers);
  }
  return fold.blocks(shape) * (1 + kShifting * (1 - simple_share));
}

/// Each way to share the slots among the axes. A diagonal step across two folded axes would reach
/// four words, which is more than a link holds.
std::vector<std::array<FoldedAxis, 3>> sharings(const LatticeShape& shape, int slots) {
  std::vector<std::array<FoldedAxis, 3>> all;
  for (const FoldedAxis& a : foldings(shape.lengths()[0], slots)) {
    for (const FoldedAxis& b : foldings(shape.lengths()[1], slots / a.folds)) {
      for (const FoldedAxis& c : foldings(shape.lengths()[2], slots / a.folds / b.folds)) {
        const bool folds_one = a.folds * b.folds * c.folds == std::max({a.folds, b.folds, c.folds});
        if (folds_one || !shape.has_diagonals()) all.push_back({a, b, c});
      }
    }
  }
  return all;
}

}  // namespace

FoldedAxis::FoldedAxis(std::int64_t axis_length, int most_folds)
    : length(axis_length),
      layers(most_folds == 1 ? length : 2 * ceil_div(length, 2 * most_folds)),
      folds(static_cast<int>((length - 1) / layers) + 1) {}

std::vector<Stretch> FoldedAxis::stretches(std::int64_t first, std::int64_t end) const {
  std::vector<Stretch> all;
  for (std::int64_t parity = 0; parity < 2; ++parity) {
    std::int64_t next = first + parity;
    for (const std::int64_t alone :
         {first, std::clamp(last_layer(), first, end - 1), end - 1, end}) {
      if (next < alone) all.push_back({next, (alone - next + 1) / 2});
      if (next < alone) next += 2 * all.back().layers;
      if (next != alone || alone == end) continue;
      all.push_back({alone, 1});
      next += 2;
    }
  }
  return all;
}

std::array<std::int64_t, 3> FoldedAxis::beside(std::int64_t layer) const {
  const std::int64_t across_the_end = layer == last_layer() ? 0 : layer;
  return {(layer + layers - 1) % layers, (layer + 1) % layers,
          layer == 0 ? last_layer() : across_the_end};
}

LatticeFold LatticeFold::best(const LatticeShape& shape, int slots, int chains) {
  // A wider group repeats what the model keeps for each site, so it must gain something.
  constexpr double kWiderCosts = 1.04;
  // Lanes that cross the user's rows make it slow to lay an array out, so they lose any tie.
  constexpr double kCrossingCosts = 1.001;
  std::optional<LatticeFold> best;
  double least_work = std::numeric_limits<double>::infinity();
  for (const auto& axes : sharings(shape, slots)) {
    for (const auto& order : kOrders) {
      double handicap = order[2] == shape.fastest_axis() ? 1 : kCrossingCosts;
      for (int width = 1; width <= kMaxLanes && width < 2 * chains; width *= 2) {
        const LatticeFold fold{axes, order, width};
        const double work = handicap * ceil_div(chains, width) * work_of(fold, shape);
        if (work < least_work) best = fold;
        least_work = std::min(least_work, work);
        handicap *= kWiderCosts;
      }
    }
  }
  return *best;
}

bool LatticeFold::suits(const LatticeShape& shape, int slots) const {
  return std::ranges::count(sharings(shape, slots), axes) > 0 &&
         std::ranges::count(kOrders, order) > 0 && width > 0 && kMaxLanes % width == 0;
}

WordAndSlot LatticeFold::place_of(const Point& at) const {
  Point layers{};
  int slot = 0;
  for (int axis = 2; axis >= 0; --axis) {
    layers[axis] = at[axis] % axes[axis].layers;
    slot = slot * axes[axis].folds + static_cast<int>(at[axis] / axes[axis].layers);
  }
  return {word_of(layers), slot};
}

std::int64_t LatticeFold::word_of(const Point& layers) const {
  const auto [outer, middle, inner] = order;
  const std::int64_t column =
      layers[inner] % 2 * ceil_div(axes[inner].layers, 2) + layers[inner] / 2;
  return ((layers[outer] * axes[middle].layers + layers[middle]) * axes[inner].layers + column) *
         width;
}

Point LatticeFold::layers_of(std::int64_t word) const {
  const auto [outer, middle, inner] = order;
  const std::int64_t row = word / width / axes[inner].layers;
  const std::int64_t column = word / width % axes[inner].layers;
  const std::int64_t evens = ceil_div(axes[inner].layers, 2);
  Point layers{};
  layers[outer] = row / axes[middle].layers;
  layers[middle] = row % axes[middle].layers;
  layers[inner] = column % evens * 2 + column / evens;
  return layers;
}

Point LatticeFold::point_of(const Point& layers, int slot) const {
  Point at{};
  for (int axis = 0; axis < 3; slot /= axes[axis++].folds) {
    at[axis] = slot % axes[axis].folds * axes[axis].layers + layers[axis];
  }
  return at;
}

std::int64_t LatticeFold::group_words() const {
  return ceil_div(axes[0].layers * axes[1].layers * axes[2].layers * width, kMaxLanes) * kMaxLanes;
}

double LatticeFold::blocks(const LatticeShape& shape) const {
  // The words of a folded axis's seam are visited for the seam, and again for their other slots.
  const auto again = [&](int axis) { return shape.has_seam(axis) && axes[axis].folds > 1 ? 1 : 0; };
  std::int64_t a_row = again(lane_axis());
  for (const Stretch& stretch : axes[lane_axis()].stretches()) {
    a_row += ceil_div(stretch.layers * width, kMaxLanes);
  }
  return static_cast<double>(a_row * (axes[order[0]].layers + again(order[0])) *
                             (axes[order[1]].layers + again(order[1])));
}

}  // namespace heatbath
