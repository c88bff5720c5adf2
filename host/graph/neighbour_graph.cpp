#include <algorithm>
#include <array>
#include <string>

#include "heatbath/error.hpp"
#include "heatbath/graph.hpp"
#include "host/graph/checks.hpp"
#include "host/graph/holders.hpp"

namespace heatbath {
namespace {

Lists<int> scopes_and_edges(const FactorGraph& model) {
  Lists<int> scopes = model.scopes();
  if (const auto& energy = model.quadratic()) {
    for (const auto& edge : energy->edges) scopes.add(std::array{edge.u, edge.v});
  }
  return scopes;
}

}  // namespace

NeighbourGraph::NeighbourGraph(const FactorGraph& model)
    : NeighbourGraph(scopes_and_edges(model), model.variables()) {}

NeighbourGraph::NeighbourGraph(const Lists<int>& scopes, int variables) {
  for (const int variable : scopes.values) check_variable(variable, variables);
  const Lists<std::size_t> holders = holders_of(scopes, variables);
  std::vector<int> last_seen_from(variables, -1);
  std::vector<int> around;
  for (int variable = 0; variable < variables; ++variable) {
    around.clear();
    last_seen_from[variable] = variable;
    for (const std::size_t scope : holders[variable]) {
      for (const int other : scopes[scope]) {
        if (last_seen_from[other] != variable) around.push_back(other);
        last_seen_from[other] = variable;
      }
    }
    std::ranges::sort(around);
    neighbours_.add(around);
  }
}

bool NeighbourGraph::separated(std::span<const int> first, std::span<const int> second,
                               std::span<const int> given) const {
  enum class Role : char { none, reached, goal, barrier };
  std::vector<Role> roles(variables(), Role::none);
  const auto assign = [&](std::span<const int> set, Role role) {
    for (const int variable : set) {
      check_variable(variable, variables());
      if (roles[variable] != Role::none && roles[variable] != role) {
        throw InputError("variable " + std::to_string(variable) + " is in two of the sets");
      }
      roles[variable] = role;
    }
  };
  assign(first, Role::reached);
  assign(second, Role::goal);
  assign(given, Role::barrier);

  std::vector<int> frontier(first.begin(), first.end());
  while (!frontier.empty()) {
    const int variable = frontier.back();
    frontier.pop_back();
    for (const int other : neighbours(variable)) {
      if (roles[other] == Role::goal) return false;
      if (roles[other] != Role::none) continue;
      roles[other] = Role::reached;
      frontier.push_back(other);
    }
  }
  return true;
}

}  // namespace heatbath
