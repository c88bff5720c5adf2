#pragma once

#include <vector>

#include "heatbath/graph.hpp"

namespace heatbath::cli {

struct Point {
  double x = 0;
  double y = 0;
};

/// A place for each variable, with neighbours about 1 apart and no two much closer than kLeastGap.
/// The least x and y are 0. It takes time in the square of the variables.
struct Layout {
  static constexpr double kLeastGap = 0.6;

  explicit Layout(const NeighbourGraph& graph);

  std::vector<Point> points;
  Point size;
};

}  // namespace heatbath::cli
