#include "host/graph/elimination_order.hpp"

#include <cmath>
#include <set>
#include <tuple>

namespace heatbath {
namespace {

/// A graph from which variables are taken, each leaving its neighbours joined to one another.
class Shrinking {
 public:
  Shrinking(const std::vector<LogTable>& tables, std::span<const int> cardinalities,
            double most_entries)
      : cardinalities_(cardinalities),
        most_entries_(most_entries),
        neighbours_(cardinalities.size()) {
    for (const LogTable& table : tables) join(table.scope);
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

  /// Returns false, and takes nothing, if the order would pass the limit.
  bool take(int variable, EliminationOrder& order) {
    order.entries += entries(variable);
    if (order.entries > most_entries_) return false;
    order.message_entries += entries(variable) / cardinalities_[variable];
    const std::set<int> around = std::move(neighbours_[variable]);
    order.turns.push_back({variable, {around.begin(), around.end()}});
    for (const int other : around) neighbours_[other].erase(variable);
    join(order.turns.back().neighbours);
    return true;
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

std::optional<EliminationOrder> in_own_order(Shrinking graph, std::span<const int> known) {
  EliminationOrder order;
  for (int v = 0; v < std::ssize(known); ++v) {
    if (known[v] < 0 && !graph.take(v, order)) return std::nullopt;
  }
  return order;
}

std::optional<EliminationOrder> by_fewest_new_edges(Shrinking graph, std::span<const int> known) {
  using Score = std::tuple<double, double, int>;
  std::vector<Score> scores(known.size());
  std::set<Score> queue;
  const auto score = [&](int v) {
    queue.insert(scores[v] = {graph.new_edges(v), graph.entries(v), v});
  };
  for (int v = 0; v < std::ssize(known); ++v) {
    if (known[v] < 0) score(v);
  }
  EliminationOrder order;
  while (!queue.empty()) {
    if (!graph.take(std::get<2>(queue.extract(queue.begin()).value()), order)) return std::nullopt;
    for (const int other : order.turns.back().neighbours) {
      queue.erase(scores[other]);
      score(other);
    }
  }
  return order;
}

}  // namespace

std::optional<EliminationOrder> elimination_order(const std::vector<LogTable>& tables,
                                                  std::span<const int> cardinalities,
                                                  std::span<const int> known, double most_entries) {
  auto greedy = by_fewest_new_edges({tables, cardinalities, most_entries}, known);
  auto own = in_own_order({tables, cardinalities, greedy ? greedy->entries : most_entries}, known);
  return own ? std::move(own) : std::move(greedy);
}

}  // namespace heatbath
