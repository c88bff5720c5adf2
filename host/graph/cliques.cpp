// Bron-Kerbosch with pivots, in degeneracy order as Eppstein, Löffler and Strash do it: each clique
// is found from its first variable, among that variable's few later neighbours.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "heatbath/graph.hpp"
#include "host/graph/holders.hpp"

namespace heatbath {
namespace {

/// Each variable's turn when those of least degree are removed first, in linear time (Batagelj and
/// Zaveršnik). They wait in the order of their degrees, and one that loses a neighbour moves to the
/// front of its equals.
std::vector<int> turns_by_degree(const Lists<int>& neighbours) {
  const int variables = static_cast<int>(neighbours.size());
  std::vector<int> degrees(variables);
  std::vector<int> first_of(variables);
  for (int v = 0; v < variables; ++v)
    ++first_of[degrees[v] = static_cast<int>(neighbours[v].size())];
  std::partial_sum(first_of.begin(), first_of.end(), first_of.begin());
  std::vector<int> turn(variables);
  std::vector<int> order(variables);
  for (int v = 0; v < variables; ++v) order[turn[v] = --first_of[degrees[v]]] = v;
  for (const int variable : order) {
    for (const int other : neighbours[variable]) {
      if (degrees[other] <= degrees[variable]) continue;
      const int front = order[first_of[degrees[other]--]++];
      std::swap(order[turn[other]], order[turn[front]]);
      std::swap(turn[other], turn[front]);
    }
  }
  return turn;
}

/// For each variable, the neighbours that remain at its turn.
Lists<int> later_neighbours(const Lists<int>& neighbours) {
  const int variables = static_cast<int>(neighbours.size());
  const std::vector<int> turn = turns_by_degree(neighbours);
  Lists<int> later;
  for (int variable = 0; variable < variables; ++variable) {
    for (const int other : neighbours[variable]) {
      if (turn[other] > turn[variable]) later.values.push_back(other);
    }
    later.starts.push_back(later.values.size());
  }
  return later;
}

/// A subset of one variable's later neighbours, by their places in its list.
class Subset {
 public:
  explicit Subset(std::size_t places) : words_((places + 63) / 64) {}

  void flip(int place) { words_[place / 64] ^= std::uint64_t{1} << place % 64; }
  [[nodiscard]] bool has(int place) const { return (words_[place / 64] >> place % 64 & 1) != 0; }

  [[nodiscard]] int count_shared(const Subset& other) const {
    int count = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      count += std::popcount(words_[i] & other.words_[i]);
    }
    return count;
  }

 private:
  std::vector<std::uint64_t> words_;
};

class CliqueSearch {
 public:
  CliqueSearch(const Lists<int>& neighbours, std::size_t most_members)
      : neighbours_(neighbours),
        later_(later_neighbours(neighbours)),
        place_of_(neighbours.size(), -1),
        most_members_(most_members) {}

  /// Adds the maximal cliques that start at `root`. Returns false once there are too many.
  bool add_cliques_from(int root, Lists<int>& cliques) {
    const std::span<const int> members = later_[root];
    if (!link_neighbours_of(root)) return true;
    std::vector<int> candidates(members.size());
    std::vector<int> excluded(rows_.size() - members.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    std::iota(excluded.begin(), excluded.end(), static_cast<int>(members.size()));
    std::vector<Step> path;
    path.push_back(step(root, std::move(candidates), std::move(excluded), members.size()));
    while (!path.empty() && cliques.values.size() <= most_members_) {
      Step& last = path.back();
      if (last.maximal) cliques.add(variables_on(path));
      if (last.branches.empty()) {
        path.pop_back();
        continue;
      }
      const int place = last.branches.back();
      last.branches.pop_back();
      Step next = step(members[place], linked(last.candidates, place), linked(last.excluded, place),
                       members.size());
      std::erase(last.candidates, place);
      last.excluded.push_back(place);
      path.push_back(std::move(next));
    }
    return cliques.values.size() <= most_members_;
  }

 private:
  /// One variable of a growing clique, with the rows that are linked to all of it so far.
  struct Step {
    int variable;
    bool maximal;
    std::vector<int> candidates;
    std::vector<int> excluded;  ///< Every clique with one of these is found elsewhere.
    std::vector<int> branches;  ///< The candidates still to be tried.
  };

  /// Fills rows_. Returns false if an earlier neighbour extends every clique that starts here.
  bool link_neighbours_of(int root) {
    const std::span<const int> members = later_[root];
    const int places = static_cast<int>(members.size());
    for (int place = 0; place < places; ++place) place_of_[members[place]] = place;
    rows_.assign(places, Subset(places));
    const bool needed = std::ranges::none_of(neighbours_[root], [&](int other) {
      return place_of_[other] < 0 && add_earlier_row(other, places) == places;
    });
    for (int place = 0; needed && place < places; ++place) {
      for (const int other : later_[members[place]]) {
        if (place_of_[other] < 0) continue;
        rows_[place].flip(place_of_[other]);
        rows_[place_of_[other]].flip(place);
      }
    }
    for (const int member : members) place_of_[member] = -1;
    return needed;
  }

  /// Returns how many places the variable is linked to.
  int add_earlier_row(int variable, int places) {
    Subset& row = rows_.emplace_back(places);
    for (const int other : later_[variable]) {
      if (place_of_[other] >= 0) row.flip(place_of_[other]);
    }
    return row.count_shared(row);
  }

  [[nodiscard]] std::vector<int> linked(std::vector<int> rows, int place) const {
    std::erase_if(rows, [&](int row) { return !rows_[row].has(place); });
    return rows;
  }

  /// The pivot is the row linked to most candidates; only the others need a branch.
  [[nodiscard]] Step step(int variable, std::vector<int> candidates, std::vector<int> excluded,
                          std::size_t places) const {
    Subset open(places);
    for (const int place : candidates) open.flip(place);
    std::pair best{-1, -1};
    for (const std::vector<int>* rows : {&candidates, &excluded}) {
      for (const int row : *rows) best = std::max(best, {rows_[row].count_shared(open), row});
    }
    std::vector<int> branches = candidates;
    std::erase_if(branches, [&](int place) { return rows_[best.second].has(place); });
    const bool maximal = candidates.empty() && excluded.empty();
    return {variable, maximal, std::move(candidates), std::move(excluded), std::move(branches)};
  }

  static std::vector<int> variables_on(const std::vector<Step>& path) {
    std::vector<int> variables(path.size());
    std::ranges::transform(path, variables.begin(), &Step::variable);
    std::ranges::sort(variables);
    return variables;
  }

  const Lists<int>& neighbours_;
  Lists<int> later_;
  std::vector<int> place_of_;  ///< Among the root's later neighbours, or -1.
  std::vector<Subset> rows_;   ///< The links of each later neighbour, then of each earlier one.
  std::size_t most_members_;
};

/// Sorts by the first variables, in linear time, and then the few that share one.
Lists<int> in_lexicographic_order(const Lists<int>& cliques, int variables) {
  Lists<int> firsts;
  for (std::size_t i = 0; i < cliques.size(); ++i) firsts.add(cliques[i].first(1));
  const Lists<std::size_t> starting_at = holders_of(firsts, variables);
  Lists<int> sorted;
  std::vector<std::span<const int>> alike;
  for (int variable = 0; variable < variables; ++variable) {
    alike.clear();
    for (const std::size_t i : starting_at[variable]) alike.push_back(cliques[i]);
    std::ranges::sort(alike, std::ranges::lexicographical_compare);
    for (const std::span<const int> clique : alike) sorted.add(clique);
  }
  return sorted;
}

}  // namespace

std::optional<Lists<int>> NeighbourGraph::maximal_cliques(std::size_t spare_members) const {
  const std::size_t sparse_members = variables() + 2 * edges();
  CliqueSearch search(neighbours_,
                      sparse_members + std::min(spare_members, SIZE_MAX - sparse_members));
  Lists<int> cliques;
  for (int root = 0; root < variables(); ++root) {
    if (!search.add_cliques_from(root, cliques)) return std::nullopt;
  }
  return in_lexicographic_order(cliques, variables());
}

}  // namespace heatbath
