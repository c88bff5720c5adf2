#include "host/infer/passes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

/// The entries of a turn's table. A tight table raises that to its own size: up to the largest
/// budget, or further if all the tight tables together have few entries.
constexpr double kUsualBudget = 16;
constexpr double kBudgetWithZeros = 64;
constexpr double kLargestBudget = 4096;
constexpr double kFewEntries = 1 << 20;

/// Each pass is compiled and stored, so a large problem has few.
constexpr std::size_t kTablesInAllPasses = 1 << 16;

std::vector<double> budgets_of(const GraphProblem& problem, const Ties& ties) {
  std::vector<double> budgets(problem.variables());
  for (int v = 0; v < problem.variables(); ++v) {
    budgets[v] = std::max<double>(ties.has_zeros ? kBudgetWithZeros : kUsualBudget,
                                  problem.cardinalities[v]);
  }
  const auto tight_entries = [&](std::size_t table) {
    return ties.strengths[table] < Ties::kTight ? 0
                                                : static_cast<double>(problem.logs[table].size());
  };
  double total = 0;
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) total += tight_entries(table);
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
    if (tight_entries(table) > kLargestBudget && total > kFewEntries) continue;
    for (const int v : problem.scopes[table])
      budgets[v] = std::max(budgets[v], tight_entries(table));
  }
  return budgets;
}

/// The share of a table's possible entries from which a variable can change alone, at the least.
std::vector<double> freedoms_of(const GraphProblem& problem) {
  std::vector<double> freedoms(problem.variables(), 1);
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
    const std::span<const double> logs = problem.logs[table];
    const auto possible = std::ssize(logs) - std::ranges::count(logs, -HUGE_VAL);
    if (possible == std::ssize(logs)) continue;
    std::size_t stride = logs.size();
    for (const int v : problem.scopes[table]) {
      const std::size_t span = std::exchange(stride, stride / problem.cardinalities[v]);
      std::vector<int> choices(logs.size() / problem.cardinalities[v]);
      for (std::size_t i = 0; i < logs.size(); ++i) {
        if (logs[i] != -HUGE_VAL) ++choices[i / span * stride + i % stride];
      }
      const auto stuck = static_cast<double>(std::ranges::count(choices, 1));
      freedoms[v] = std::min(freedoms[v], 1 - 0.9 * stuck / static_cast<double>(possible));
    }
  }
  return freedoms;
}

/// A variable that is cut out holds its neighbours back, the less the freer and weaker it is.
std::vector<double> fitness_to_cut(const GraphProblem& problem, const Ties& ties) {
  std::vector<double> fitness = freedoms_of(problem);
  const double strongest = std::max(std::ranges::max(ties.pulls), 1e-9);
  for (int v = 0; v < problem.variables(); ++v) {
    fitness[v] = std::pow(fitness[v], 6) / (0.1 + ties.pulls[v] / strongest);
  }
  return fitness;
}

/// A turn belongs to the block of its later neighbours, or ends a block if it has none.
Stage connected_blocks(std::vector<Turn> turns, int variables) {
  Stage stage;
  std::vector<std::size_t> block_of(variables);
  std::ranges::reverse(turns);
  for (Turn& turn : turns) {
    if (turn.neighbours.empty()) stage.emplace_back();
    const auto block = turn.neighbours.empty() ? stage.size() - 1 : block_of[turn.neighbours[0]];
    block_of[turn.variable] = block;
    stage[block].push_back(std::move(turn));
  }
  for (Block& block : stage) std::ranges::reverse(block);
  return stage;
}

}  // namespace

void add_single_sites(const Lists<int>& classes, const std::vector<bool>& is_left, Pass& pass) {
  for (std::size_t colour = 0; colour < classes.size(); ++colour) {
    Stage stage;
    for (const int v : classes[colour]) {
      if (is_left[v]) stage.push_back({{v, {}}});
    }
    if (!stage.empty()) pass.push_back(std::move(stage));
  }
}

std::vector<Pass> passes_of_blocks(const ProblemGraph& graph, const Ties& ties, int most) {
  const GraphProblem& problem = graph.problem();
  const Lists<int> classes = graph.colour_classes();
  const std::vector<double> budgets = budgets_of(problem, ties);
  const auto count = std::clamp<std::size_t>(kTablesInAllPasses / (problem.scopes.size() + 1), 2,
                                             std::clamp(most, 2, 16));
  const std::vector<double> fitness = fitness_to_cut(problem, ties);
  std::vector<Pass> passes;
  std::vector<double> cuts(problem.variables());
  std::vector<double> odds(problem.variables());
  for (std::uint32_t number = 0; number < count; ++number) {
    for (int v = 0; v < problem.variables(); ++v) {
      const auto words = scalar::Random({0, number}, Stream::graph_cuts, 0, v)();
      odds[v] = fitness[v] * (1 + scalar::uniform(words[0])) / (1 + 0.5 * cuts[v]);
    }
    Pass& pass = passes.emplace_back();
    std::vector<bool> is_left = problem.free_variables();
    const auto add_stage = [&] {
      pass.push_back(connected_blocks(bounded_order(problem, graph, is_left, budgets, odds),
                                      problem.variables()));
    };
    add_stage();
    if (std::ranges::count(is_left, true) == 0) return {std::move(pass)};
    for (int v = 0; v < problem.variables(); ++v) cuts[v] = 0.75 * cuts[v] + (is_left[v] ? 1 : 0);
    add_stage();
    add_single_sites(classes, is_left, pass);
  }
  return passes;
}

std::vector<Pass> pass_of_whole(const ProblemGraph& graph) {
  // Independent draws with no ladder are worth this many entries a variable.
  constexpr double kEntries = 512;
  const auto* order = graph.order_within(std::min(kEntries * graph.variables(), kFewEntries));
  if (order == nullptr) return {};
  return {{connected_blocks(order->turns, graph.variables())}};
}

}  // namespace heatbath
