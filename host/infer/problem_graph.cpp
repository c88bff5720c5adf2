#include "host/infer/problem_graph.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {
namespace {

/// Each edge at least doubles the table of the end that goes first.
double least_entries(double variables, double edges) {
  return variables * std::exp2(1 + edges / variables);
}

/// The same for a graph of 2 √n connected regions, each merged into one variable, which can only
/// make elimination cheaper. A random graph's regions nearly all touch, however sparse it is.
double least_entries_of_regions(const NeighbourGraph& graph) {
  constexpr int kNone = -1;
  const int variables = graph.variables();
  const int regions = std::min(static_cast<int>(2 * std::sqrt(variables)), variables);
  std::vector<int> region_of(variables, kNone);
  std::vector<int> reached;
  for (int region = 0; region < regions; ++region) {
    region_of[reached.emplace_back(region * (variables / regions))] = region;
  }
  std::vector<bool> touch(regions * regions);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const int own = region_of[reached[i]];
    for (const int other : graph.neighbours(reached[i])) {
      if (region_of[other] == kNone) region_of[reached.emplace_back(other)] = own;
      if (region_of[other] < own) touch[own * regions + region_of[other]] = true;
    }
  }
  // Only the width is sure to carry over, so this is for one table.
  const auto edges = static_cast<double>(std::ranges::count(touch, true));
  return edges == 0 ? 0 : least_entries(1, edges / regions);
}

}  // namespace

const EliminationOrder* ProblemGraph::order_within(double most_entries) const {
  if (!order_ && most_entries > sought_entries_) {
    sought_entries_ = std::max(most_entries, kQuickEntries);
    const bool is_hopeless =
        least_entries(problem_.count_free(), static_cast<double>(edges())) > sought_entries_ ||
        least_entries_of_regions(*this) > sought_entries_;
    if (!is_hopeless) order_ = elimination_order(problem_, *this, sought_entries_);
  }
  return order_ && order_->entries <= most_entries ? &*order_ : nullptr;
}

int ProblemGraph::affordable_orders(const InferOptions& options) const {
  constexpr double kSecondsAPart = 4e-6;
  const double seconds = kSecondsAPart * (variables() + static_cast<double>(edges()));
  return static_cast<int>(std::min(options.run.time_limit.value_or(HUGE_VAL) / 4 / seconds, 1e3));
}

}  // namespace heatbath
