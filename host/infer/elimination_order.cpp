#include "host/infer/elimination_order.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

namespace heatbath {
namespace {

/// A graph from which variables are taken, each leaving its neighbours joined to one another.
class Shrinking {
 public:
  Shrinking(const GraphProblem& problem, const std::vector<bool>& takes_part, double most_entries)
      : cardinalities_(problem.cardinalities),
        most_entries_(most_entries),
        neighbours_(cardinalities_.size()) {
    std::vector<int> clique;
    for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
      clique.clear();
      std::ranges::copy_if(problem.scopes[table], std::back_inserter(clique),
                           [&](int v) { return takes_part[v]; });
      join(clique);
    }
  }

  [[nodiscard]] double degree(int variable) const {
    return static_cast<double>(neighbours_[variable].size());
  }

  /// Infinite past the limit, so that a hub costs no more to look at than any other variable.
  [[nodiscard]] double entries(int variable) const {
    double product = cardinalities_[variable];
    for (const int other : neighbours_[variable]) {
      product *= cardinalities_[other];
      if (product > most_entries_) return HUGE_VAL;
    }
    return product;
  }

  [[nodiscard]] double new_edges(int variable) const {
    if (std::isinf(entries(variable))) return HUGE_VAL;
    const std::set<int>& around = neighbours_[variable];
    double missing = 0;
    for (auto a = around.begin(); a != around.end(); ++a) {
      for (auto b = around.begin(); b != a; ++b) missing += neighbours_[*a].contains(*b) ? 0 : 1;
    }
    return missing;
  }

  /// Takes a variable away as if its state were known. Returns its neighbours.
  std::vector<int> cut(int variable) {
    const std::set<int> around = std::exchange(neighbours_[variable], {});
    for (const int other : around) neighbours_[other].erase(variable);
    return {around.begin(), around.end()};
  }

  const std::vector<int>& take(int variable, EliminationOrder& order) {
    const double size = entries(variable);
    order.entries += size;
    order.message_entries += size / cardinalities_[variable];
    order.turns.push_back({variable, cut(variable)});
    join(order.turns.back().neighbours);
    return order.turns.back().neighbours;
  }

 private:
  void join(const std::vector<int>& clique) {
    for (const int a : clique) {
      for (const int b : clique) {
        if (a != b) neighbours_[a].insert(b);
      }
    }
  }

  std::span<const int> cardinalities_;
  double most_entries_;
  std::vector<std::set<int>> neighbours_;
};

/// Variables by a score that may change, the lowest first.
template <class Score>
class Queue {
 public:
  explicit Queue(std::size_t variables) : scores_(variables) {}

  [[nodiscard]] bool empty() const { return queue_.empty(); }
  [[nodiscard]] int first() const { return queue_.begin()->second; }
  void remove(int variable) { queue_.erase({scores_[variable], variable}); }
  void set(int variable, const Score& score) {
    remove(variable);
    queue_.emplace(scores_[variable] = score, variable);
  }

 private:
  std::vector<Score> scores_;
  std::set<std::pair<Score, int>> queue_;
};

std::optional<EliminationOrder> in_own_order(const GraphProblem& problem, double most_entries) {
  const std::vector<bool> is_free = problem.free_variables();
  Shrinking graph(problem, is_free, most_entries);
  EliminationOrder order;
  for (int v = 0; v < problem.variables(); ++v) {
    if (!is_free[v]) continue;
    if (order.entries + graph.entries(v) > most_entries) return std::nullopt;
    graph.take(v, order);
  }
  return order;
}

std::optional<EliminationOrder> by_fewest_new_edges(const GraphProblem& problem,
                                                    double most_entries) {
  const std::vector<bool> is_free = problem.free_variables();
  Shrinking graph(problem, is_free, most_entries);
  Queue<std::pair<double, double>> queue(is_free.size());
  const auto score = [&](int v) { queue.set(v, {graph.new_edges(v), graph.entries(v)}); };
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

int affordable_orders(const NeighbourGraph& graph, const InferOptions& options) {
  constexpr double kSecondsAPart = 4e-6;
  const double seconds = kSecondsAPart * (graph.variables() + static_cast<double>(graph.edges()));
  return static_cast<int>(std::min(options.run.time_limit.value_or(HUGE_VAL) / 4 / seconds, 1e3));
}

std::optional<EliminationOrder> elimination_order(const GraphProblem& problem,
                                                  const NeighbourGraph& graph,
                                                  double most_entries) {
  // Each edge at least doubles the table of the end that goes first, so this is the least it takes.
  const double free = problem.count_free();
  if (free * std::exp2(1 + static_cast<double>(graph.edges()) / free) > most_entries) {
    return std::nullopt;
  }
  auto greedy = by_fewest_new_edges(problem, most_entries);
  auto own = in_own_order(problem, greedy ? greedy->entries : most_entries);
  return own ? std::move(own) : std::move(greedy);
}

std::vector<Turn> bounded_order(const GraphProblem& problem, std::vector<bool>& is_left,
                                std::span<const double> budgets, std::span<const double> odds) {
  Shrinking graph(problem, is_left, std::ranges::max(budgets));
  Queue<std::tuple<double, double, double>> to_take(is_left.size());
  Queue<double> to_cut(is_left.size());
  const auto fits = [&](int v) { return graph.entries(v) <= budgets[v]; };
  const auto score = [&](int v) {
    to_take.set(v, {fits(v) ? graph.new_edges(v) : HUGE_VAL, graph.entries(v), odds[v]});
    to_cut.set(v, -graph.degree(v) * odds[v]);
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
    std::ranges::for_each(takes ? graph.take(variable, order) : graph.cut(variable), score);
  }
  for (Turn& turn : order.turns) std::erase_if(turn.neighbours, [&](int v) { return is_left[v]; });
  return std::move(order.turns);
}

}  // namespace heatbath
