#include "host/infer/elimination_order.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "host/graph/variable_queue.hpp"
#include "host/infer/variable_set.hpp"

namespace heatbath {
namespace {

/// A graph from which variables are taken, each leaving its neighbours joined to one another.
class Shrinking {
 public:
  Shrinking(const GraphProblem& problem, const NeighbourGraph& graph,
            const std::vector<bool>& takes_part, double most_entries)
      : cardinalities_(problem.cardinalities),
        most_entries_(most_entries),
        neighbours_(cardinalities_.size()) {
    for (int v = 0; v < graph.variables(); ++v) {
      for (const int other : graph.neighbours(v)) {
        if (takes_part[v] && takes_part[other]) neighbours_[v].insert(other);
      }
    }
  }

  [[nodiscard]] double degree(int variable) const {
    return static_cast<double>(neighbours_[variable].size());
  }

  /// Infinite past the limit, so that a hub costs no more to look at than any other variable.
  [[nodiscard]] double entries(int variable) const {
    double product = cardinalities_[variable];
    for (const int other : neighbours_[variable].members()) {
      product *= cardinalities_[other];
      if (product > most_entries_) return HUGE_VAL;
    }
    return product;
  }

  /// Of a variable whose entries are within the limit.
  double new_edges(int variable) {
    list_neighbours(variable);
    int missing = 0;
    for (auto a = around_.begin(); a != around_.end(); ++a) {
      for (auto b = around_.begin(); b != a; ++b) missing += neighbours_[*a].contains(*b) ? 0 : 1;
    }
    return missing;
  }

  /// Takes a variable away as if its state were known. Returns its neighbours.
  std::vector<int> cut(int variable) {
    list_neighbours(variable);
    std::ranges::sort(around_);
    neighbours_[variable] = {};
    for (const int other : around_) neighbours_[other].erase(variable);
    return around_;
  }

  const std::vector<int>& take(int variable, EliminationOrder& order) {
    order.add({variable, cut(variable)}, cardinalities_);
    const std::vector<int>& clique = order.turns.back().neighbours;
    for (const int a : clique) {
      for (const int b : clique) {
        if (a != b) neighbours_[a].insert(b);
      }
    }
    return clique;
  }

 private:
  void list_neighbours(int variable) {
    around_.clear();
    for (const int other : neighbours_[variable].members()) around_.push_back(other);
  }

  std::span<const int> cardinalities_;
  double most_entries_;
  std::vector<VariableSet> neighbours_;
  std::vector<int> around_;
};

std::optional<EliminationOrder> in_own_order(const GraphProblem& problem,
                                             const NeighbourGraph& whole, double most_entries) {
  const std::vector<bool> is_free = problem.free_variables();
  Shrinking graph(problem, whole, is_free, most_entries);
  EliminationOrder order;
  for (int v = 0; v < problem.variables(); ++v) {
    if (!is_free[v]) continue;
    if (order.entries + graph.entries(v) > most_entries) return std::nullopt;
    graph.take(v, order);
  }
  return order;
}

std::optional<EliminationOrder> by_fewest_new_edges(const GraphProblem& problem,
                                                    const NeighbourGraph& whole,
                                                    double most_entries) {
  const std::vector<bool> is_free = problem.free_variables();
  Shrinking graph(problem, whole, is_free, most_entries);
  VariableQueue<std::pair<double, double>> queue(is_free.size());
  const auto score = [&](int v) {
    const double entries = graph.entries(v);
    queue.set(v, {std::isinf(entries) ? HUGE_VAL : graph.new_edges(v), entries});
  };
  for (int v = 0; v < problem.variables(); ++v) {
    if (is_free[v]) score(v);
  }
  EliminationOrder order;
  while (!queue.empty()) {
    const int variable = queue.first();
    if (order.entries + graph.entries(variable) > most_entries) return std::nullopt;
    queue.remove(variable);
    std::ranges::for_each(graph.take(variable, order), score);
  }
  return order;
}

}  // namespace

void EliminationOrder::add(Turn turn, std::span<const int> cardinalities) {
  double message = 1;
  for (const int other : turn.neighbours) message *= cardinalities[other];
  message_entries += message;
  entries += message * cardinalities[turn.variable];
  turns.push_back(std::move(turn));
}

std::optional<EliminationOrder> elimination_order(const GraphProblem& problem,
                                                  const NeighbourGraph& graph,
                                                  double most_entries) {
  auto greedy = by_fewest_new_edges(problem, graph, most_entries);
  auto own = in_own_order(problem, graph, greedy ? greedy->entries : most_entries);
  return own ? std::move(own) : std::move(greedy);
}

std::vector<Turn> bounded_order(const GraphProblem& problem, const NeighbourGraph& graph,
                                std::vector<bool>& is_left, std::span<const double> budgets,
                                std::span<const double> odds) {
  Shrinking rest(problem, graph, is_left, std::ranges::max(budgets));
  VariableQueue<std::tuple<double, double, double>> to_take(is_left.size());
  VariableQueue<double> to_cut(is_left.size());
  const auto fits = [&](int v) { return rest.entries(v) <= budgets[v]; };
  const auto score = [&](int v) {
    to_take.set(v, {fits(v) ? rest.new_edges(v) : HUGE_VAL, rest.entries(v), odds[v]});
    to_cut.set(v, -rest.degree(v) * odds[v]);
  };
  for (int v = 0; v < problem.variables(); ++v) {
    if (is_left[v]) score(v);
  }
  EliminationOrder order;
  while (!to_take.empty()) {
    const bool takes = fits(to_take.first());
    const int variable = takes ? to_take.first() : to_cut.first();
    to_take.remove(variable);
    to_cut.remove(variable);
    is_left[variable] = !takes;
    std::ranges::for_each(takes ? rest.take(variable, order) : rest.cut(variable), score);
  }
  for (Turn& turn : order.turns) std::erase_if(turn.neighbours, [&](int v) { return is_left[v]; });
  return std::move(order.turns);
}

}  // namespace heatbath
