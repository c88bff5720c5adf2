#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace heatbath {

/// Lists of any lengths, end to end in one array.
template <class Value>
struct Lists {
  std::vector<Value> values;
  std::vector<std::size_t> starts{0};  ///< List i is values[starts[i]] up to values[starts[i + 1]].

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }

  std::span<const Value> operator[](std::size_t list) const {
    return {values.data() + starts[list], starts[list + 1] - starts[list]};
  }

  void add(std::span<const Value> list) {
    values.insert(values.end(), list.begin(), list.end());
    starts.push_back(values.size());
  }

  bool operator==(const Lists&) const = default;
};

/// H(x) = Σ weight x_u x_v + Σ linear[v] x_v.
struct QuadraticEnergy {
  /// States 0 and 1 stand for -1 and +1, or for themselves.
  enum class Domain { spin, binary };

  struct Edge {
    int u = 0;
    int v = 0;
    double weight = 0;

    bool operator==(const Edge&) const = default;
  };

  std::optional<Domain> domain;  ///< None for a COO file that does not say.
  std::vector<double> linear;    ///< One for each variable.
  std::vector<Edge> edges;
  bool max_cut = false;  ///< The spins are the sides of a cut of (Σ weight - H) / 2.

  bool operator==(const QuadraticEnergy&) const = default;
};

struct Observation {
  int variable = 0;
  int state = 0;

  bool operator==(const Observation&) const = default;
};

/// Discrete variables with p(x) ∝ exp(-H(x)) Π table[x in scope]. What cannot be part of a model
/// is refused with an InputError. docs/graphs.md describes the files.
class FactorGraph {
 public:
  static constexpr int kMostVariables = 1 << 24;
  static constexpr int kMostStates = 1 << 24;
  static constexpr int kMostVariablesInFactor = 1 << 10;
  static constexpr int kMostEntriesInTable = 1 << 30;

  /// Variables with these numbers of states, and no factor yet.
  explicit FactorGraph(std::vector<int> cardinalities);

  /// Sorts the edges, with u < v, and sums those that join the same pair.
  explicit FactorGraph(QuadraticEnergy energy);

  /// Reads the text of a UAI, dimod COO, qbsolv or Gset file, whichever it is.
  static FactorGraph parse(std::string_view text);

  /// Reads the text of a UAI evidence file. The result is sorted, with each variable once.
  [[nodiscard]] std::vector<Observation> parse_evidence(std::string_view text) const;

  /// The last variable of the scope changes fastest in the table. Entries are 0 or more.
  void add_factor(std::span<const int> scope, std::span<const double> table);

  /// Says what the states stand for, as a COO file may not. Returns false, and changes nothing,
  /// if there is no quadratic energy or it has the other domain.
  [[nodiscard]] bool set_domain(QuadraticEnergy::Domain domain);

  /// "tables", "max-cut", "spin", "binary", or "quadratic" where the domain is not known.
  [[nodiscard]] std::string_view kind() const;

  /// The weight of the edges whose ends differ, if the model is one of max-cut.
  [[nodiscard]] std::optional<double> cut(std::span<const int> assignment) const;

  /// The number of entries that a table on this scope has.
  [[nodiscard]] std::size_t table_size(std::span<const int> scope) const;

  [[nodiscard]] int variables() const { return static_cast<int>(cardinalities_.size()); }
  [[nodiscard]] const std::vector<int>& cardinalities() const { return cardinalities_; }
  [[nodiscard]] const Lists<int>& scopes() const { return scopes_; }
  [[nodiscard]] const Lists<double>& tables() const { return tables_; }
  [[nodiscard]] const std::optional<QuadraticEnergy>& quadratic() const { return quadratic_; }

  bool operator==(const FactorGraph&) const = default;

 private:
  std::vector<int> cardinalities_;
  Lists<int> scopes_;
  Lists<double> tables_;
  std::optional<QuadraticEnergy> quadratic_;
};

/// The graph that joins two variables of a model where they share a factor or an edge.
/// Every list of variables that it gives is sorted.
class NeighbourGraph {
 public:
  static constexpr std::size_t kSpareCliqueMembers = 1 << 23;

  explicit NeighbourGraph(const FactorGraph& model);

  /// Joins the variables of each scope.
  NeighbourGraph(const Lists<int>& scopes, int variables);

  [[nodiscard]] int variables() const { return static_cast<int>(neighbours_.size()); }
  [[nodiscard]] std::size_t edges() const { return neighbours_.values.size() / 2; }
  [[nodiscard]] std::span<const int> neighbours(int variable) const {
    return neighbours_[variable];
  }

  /// Few classes of like sizes, with no neighbours in one class. A bipartite graph gets two.
  [[nodiscard]] Lists<int> colour_classes() const;

  /// In lexicographic order. There can be exponentially many, so there is no result if their sizes
  /// sum to more than variables() + 2 edges() + `spare_members`.
  [[nodiscard]] std::optional<Lists<int>> maximal_cliques(
      std::size_t spare_members = kSpareCliqueMembers) const;

  /// Whether every path between the two sets meets `given`, which makes them independent given it
  /// whatever the potentials. Throws InputError unless the three are disjoint sets of variables.
  [[nodiscard]] bool separated(std::span<const int> first, std::span<const int> second,
                               std::span<const int> given) const;

 private:
  Lists<int> neighbours_;
};

}  // namespace heatbath
