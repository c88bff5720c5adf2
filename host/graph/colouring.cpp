#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "heatbath/graph.hpp"
#include "host/graph/variable_queue.hpp"

namespace heatbath {
namespace {

constexpr int kUncoloured = -1;
constexpr int kMostBalancingPasses = 16;

/// Brélaz's DSATUR: the variable whose neighbours show the most colours takes the first free one.
std::vector<int> saturation_colours(const Lists<int>& neighbours) {
  const int variables = static_cast<int>(neighbours.size());
  const auto degree = [&](int variable) { return static_cast<int>(neighbours[variable].size()); };
  // One of the colours 0 to degree is free, so a variable keeps track of no others.
  std::vector<bool> taken(neighbours.values.size() + variables);
  const auto taken_around = [&](int variable, int colour) {
    return taken[neighbours.starts[variable] + variable + colour];
  };
  std::vector<int> colours(variables, kUncoloured);
  std::vector<int> saturation(variables);
  VariableQueue<std::int64_t> queue(variables);
  const auto enqueue = [&](int variable) {
    queue.set(variable, -std::int64_t{saturation[variable]} * variables - degree(variable));
  };
  for (int variable = 0; variable < variables; ++variable) enqueue(variable);
  while (!queue.empty()) {
    const int variable = queue.first();
    queue.remove(variable);
    int colour = 0;
    while (taken_around(variable, colour)) ++colour;
    colours[variable] = colour;
    for (const int other : neighbours[variable]) {
      if (colours[other] != kUncoloured || colour > degree(other)) continue;
      if (taken_around(other, colour)) continue;
      taken_around(other, colour) = true;
      ++saturation[other];
      enqueue(other);
    }
  }
  return colours;
}

/// Moves each variable to the smallest class that can take it, where that evens the sizes.
/// Returns whether any moved.
bool balance(const Lists<int>& neighbours, std::vector<int>& colours, int classes) {
  std::vector<int> sizes(classes);
  for (const int colour : colours) ++sizes[colour];
  std::set<std::pair<int, int>> by_size;
  for (int colour = 0; colour < classes; ++colour) by_size.emplace(sizes[colour], colour);
  const auto grow = [&](int colour, int change) {
    by_size.erase({sizes[colour], colour});
    sizes[colour] += change;
    by_size.emplace(sizes[colour], colour);
  };
  std::vector<std::size_t> closed_to(classes, colours.size());
  bool moved = false;
  for (std::size_t variable = 0; variable < colours.size(); ++variable) {
    for (const int other : neighbours[variable]) closed_to[colours[other]] = variable;
    // The variable's own class is open, so one is found.
    const auto [size, colour] = *std::ranges::find_if(
        by_size, [&](const auto& entry) { return closed_to[entry.second] != variable; });
    if (size + 1 >= sizes[colours[variable]]) continue;
    grow(std::exchange(colours[variable], colour), -1);
    grow(colour, 1);
    moved = true;
  }
  return moved;
}

}  // namespace

Lists<int> NeighbourGraph::colour_classes() const {
  std::vector<int> colours = saturation_colours(neighbours_);
  const int count = std::ranges::max(colours) + 1;
  for (int pass = 0; pass < kMostBalancingPasses; ++pass) {
    if (!balance(neighbours_, colours, count)) break;
  }
  std::vector<std::vector<int>> members(count);
  for (int variable = 0; variable < variables(); ++variable) {
    members[colours[variable]].push_back(variable);
  }
  Lists<int> classes;
  for (const std::vector<int>& list : members) classes.add(list);
  return classes;
}

}  // namespace heatbath
