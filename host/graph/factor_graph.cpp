#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "heatbath/error.hpp"
#include "heatbath/graph.hpp"
#include "host/graph/checks.hpp"
#include "host/graph/model_files.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

using Edge = QuadraticEnergy::Edge;

std::vector<Edge> merged(std::vector<Edge> edges, int variables) {
  for (Edge& edge : edges) {
    check_variable(edge.u, variables);
    check_variable(edge.v, variables);
    if (edge.u == edge.v) throw InputError(fmt::format("an edge joins {} to itself", edge.u));
    if (edge.u > edge.v) std::swap(edge.u, edge.v);
  }
  const auto ends = [](const Edge& edge) { return std::pair(edge.u, edge.v); };
  std::ranges::stable_sort(edges, {}, ends);
  std::vector<Edge> distinct;
  for (const Edge& edge : edges) {
    if (!distinct.empty() && ends(distinct.back()) == ends(edge)) {
      distinct.back().weight += edge.weight;
    } else {
      distinct.push_back(edge);
    }
  }
  return distinct;
}

}  // namespace

void check_variable(int variable, int variables) {
  if (variable >= 0 && variable < variables) return;
  throw InputError(
      fmt::format("there is no variable {}; the model has 0 to {}", variable, variables - 1));
}

void check_table_entry(double entry) {
  if (std::isfinite(entry) && entry >= 0) return;
  throw InputError(fmt::format("a table entry must be finite and not negative, not {}", entry));
}

FactorGraph::FactorGraph(std::vector<int> cardinalities)
    : cardinalities_(std::move(cardinalities)) {
  require_between("the number of variables", static_cast<double>(cardinalities_.size()), 1,
                  kMostVariables);
  for (const int states : cardinalities_)
    require_between("a number of states", states, 1, kMostStates);
}

FactorGraph::FactorGraph(QuadraticEnergy energy)
    : FactorGraph(std::vector<int>(energy.linear.size(), 2)) {
  energy.edges = merged(std::move(energy.edges), variables());
  double bound = 0;
  for (const double weight : energy.linear) bound += std::abs(weight);
  for (const Edge& edge : energy.edges) bound += std::abs(edge.weight);
  if (!std::isfinite(bound)) throw InputError("the weights must have a finite sum");
  quadratic_ = std::move(energy);
}

FactorGraph FactorGraph::parse(std::string_view text) {
  return scan(text, [](Scanner& scanner) {
    if (scanner.at_end()) throw InputError("the file holds no model");
    return is_uai(scanner) ? read_uai(scanner) : FactorGraph(read_edge_list(scanner));
  });
}

std::vector<Observation> FactorGraph::parse_evidence(std::string_view text) const {
  return scan(text, [this](Scanner& scanner) { return read_evidence(scanner, *this); });
}

bool FactorGraph::set_domain(QuadraticEnergy::Domain domain) {
  if (!quadratic_ || quadratic_->domain.value_or(domain) != domain) return false;
  quadratic_->domain = domain;
  return true;
}

std::string_view FactorGraph::kind() const {
  if (!quadratic_) return "tables";
  if (quadratic_->max_cut) return "max-cut";
  if (!quadratic_->domain) return "quadratic";
  return quadratic_->domain == QuadraticEnergy::Domain::spin ? "spin" : "binary";
}

std::optional<double> FactorGraph::cut(std::span<const int> assignment) const {
  if (!quadratic_ || !quadratic_->max_cut) return std::nullopt;
  if (std::ssize(assignment) != variables()) {
    throw InputError(fmt::format("the assignment has {} states, and the model {} variables",
                                 assignment.size(), variables()));
  }
  double sum = 0;
  for (const auto& [u, v, weight] : quadratic_->edges) {
    if (assignment[u] != assignment[v]) sum += weight;
  }
  return sum;
}

std::size_t FactorGraph::table_size(std::span<const int> scope) const {
  require_between("the number of variables in a factor", static_cast<double>(scope.size()), 0,
                  kMostVariablesInFactor);
  std::size_t size = 1;
  for (const int variable : scope) {
    check_variable(variable, variables());
    if (std::ranges::count(scope, variable) > 1) {
      throw InputError(fmt::format("variable {} is in one factor twice", variable));
    }
    size *= cardinalities_[variable];
    if (size > kMostEntriesInTable) {
      throw InputError(fmt::format("a table may have at most {} entries", kMostEntriesInTable));
    }
  }
  return size;
}

void FactorGraph::add_factor(std::span<const int> scope, std::span<const double> table) {
  if (const std::size_t size = table_size(scope); size != table.size()) {
    throw InputError(fmt::format("the table must have {} entries, not {}", size, table.size()));
  }
  std::ranges::for_each(table, check_table_entry);
  if (std::ranges::max(table) == 0) {
    throw InputError(fmt::format("table {} is all 0, so no state is possible", tables_.size()));
  }
  scopes_.add(scope);
  tables_.add(table);
}

}  // namespace heatbath
