#include "host/infer/sweep_design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

/// A table with ties this strong all but freezes a single site.
constexpr double kTight = 4;

/// The entries of a turn's table: usually, and at most, where a tight table is that large.
constexpr double kUsualBudget = 16;
constexpr double kLargestBudget = 4096;

bool fits_quadratic(const GraphProblem& problem, const Ties& ties) {
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
    if (problem.scopes[table].size() > 2) return false;
  }
  return !ties.has_zeros && std::ranges::max(problem.cardinalities) <= 2;
}

/// Blocks cost some ten times a single site, and gain most where they take in most variables.
bool wants_blocks(const SweepDesign& design, const NeighbourGraph& graph,
                  const InferOptions& options) {
  constexpr int kMostVariables = 1 << 18;
  const Ties& ties = design.ties;
  if (ties.has_zeros) return true;
  if (!options.tempering || ties.easy_beta >= 1 || design.free_variables > kMostVariables)
    return false;
  const bool is_sparse = graph.edges() <= 3 * static_cast<std::size_t>(design.free_variables);
  if (fits_quadratic(design.problem, ties)) return is_sparse && options.task != Task::best;
  return std::ranges::max(ties.strengths) >= kTight;
}

std::vector<double> budgets_of(const GraphProblem& problem, const Ties& ties) {
  std::vector<double> budgets(problem.variables());
  for (int v = 0; v < problem.variables(); ++v) {
    budgets[v] = std::max<double>(kUsualBudget, problem.cardinalities[v]);
  }
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
    const auto entries = static_cast<double>(problem.logs[table].size());
    if (ties.strengths[table] < kTight || entries > kLargestBudget) continue;
    for (const int v : problem.scopes[table]) budgets[v] = std::max(budgets[v], entries);
  }
  return budgets;
}

/// A turn belongs to the block of its later neighbours, or ends a block if it has none.
Stage connected_blocks(std::vector<Turn> turns, int variables) {
  Stage stage;
  std::vector<std::size_t> block_of(variables);
  for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
    if (turn->neighbours.empty()) stage.emplace_back();
    const auto block = turn->neighbours.empty() ? stage.size() - 1 : block_of[turn->neighbours[0]];
    block_of[turn->variable] = block;
    stage[block].push_back(std::move(*turn));
  }
  for (Block& block : stage) std::ranges::reverse(block);
  return stage;
}

void add_single_sites(const Lists<int>& classes, const std::vector<bool>& is_left, Pass& pass) {
  for (std::size_t colour = 0; colour < classes.size(); ++colour) {
    Stage stage;
    for (const int v : classes[colour]) {
      if (is_left[v]) stage.push_back({{v, {}}});
    }
    if (!stage.empty()) pass.push_back(std::move(stage));
  }
}

/// A pass has two stages of large blocks, the second among what the first cut out, and then single
/// sites. The cuts are partly by chance, and shun the variables of earlier ones.
std::vector<Pass> passes_of_blocks(const SweepDesign& design, const Lists<int>& classes) {
  const GraphProblem& problem = design.problem;
  const std::vector<double> budgets = budgets_of(problem, design.ties);
  const auto count = std::clamp<std::size_t>((1 << 16) / (problem.scopes.size() + 1), 2, 16);
  std::vector<Pass> passes;
  std::vector<double> cuts(problem.variables());
  std::vector<double> odds(problem.variables());
  for (std::uint32_t number = 0; number < count; ++number) {
    for (int v = 0; v < problem.variables(); ++v) {
      const auto words = scalar::Random({0, number}, Stream::graph_cuts, 0, v)();
      odds[v] = (1 + scalar::uniform(words[0])) / (1 + 0.5 * cuts[v]);
    }
    Pass& pass = passes.emplace_back();
    std::vector<bool> is_left = problem.free_variables();
    const auto add_stage = [&] {
      pass.push_back(
          connected_blocks(bounded_order(problem, is_left, budgets, odds), problem.variables()));
    };
    add_stage();
    if (std::ranges::count(is_left, true) == 0) return {std::move(pass)};
    for (int v = 0; v < problem.variables(); ++v) cuts[v] = 0.75 * cuts[v] + (is_left[v] ? 1 : 0);
    add_stage();
    add_single_sites(classes, is_left, pass);
  }
  return passes;
}

}  // namespace

SweepDesign::SweepDesign(const GraphProblem& to_sample, const NeighbourGraph& graph,
                         const InferOptions& options)
    : problem(to_sample), ties(problem) {
  if (const int states = std::ranges::max(problem.cardinalities); states > kMostStates) {
    throw InputError(fmt::format("a variable that is sampled may have at most {} states, not {}",
                                 kMostStates, states));
  }
  const std::vector<bool> is_free = problem.free_variables();
  free_variables = static_cast<int>(std::ranges::count(is_free, true));
  const bool has_blocks = options.blocks.value_or(wants_blocks(*this, graph, options));
  is_quadratic = !has_blocks && fits_quadratic(problem, ties);
  if (has_blocks) {
    passes = passes_of_blocks(*this, graph.colour_classes());
  } else {
    add_single_sites(graph.colour_classes(), is_free, passes.emplace_back());
  }
  is_exact = passes.front().size() <= 1;
  measure();
}

int SweepDesign::depth(int chains) const {
  constexpr int kManyChains = 1024;
  return is_quadratic ? (chains < kManyChains ? 4 : Replicas::kMostDepth) : 1;
}

int SweepDesign::whole_groups(int chains) const {
  const int group = depth(chains) * kMaxLanes;
  return ceil_div(chains, group) * group;
}

/// The times are those of a recent core, and need only be right within a factor of two or so.
void SweepDesign::measure() {
  constexpr double kQuadraticSite = 0.3e-9;
  constexpr double kQuadraticEdge = 0.02e-9;
  constexpr double kEntry = 0.25e-9;
  constexpr double kTurn = 1.5e-9;
  double entries = 0;
  double serial_entries = 0;
  double lookups = 0;
  for (const int v : problem.scopes.values) lookups += problem.cardinalities[v];
  for (const Stage& stage : passes.front()) {
    double most = 0;
    for (const Block& block : stage) {
      double own = 0;
      for (const Turn& turn : block) {
        double size = problem.cardinalities[turn.variable];
        for (const int other : turn.neighbours) size *= problem.cardinalities[other];
        own += size;
      }
      entries += own;
      most = std::max(most, own);
      largest_block = std::max(largest_block, static_cast<int>(block.size()));
    }
    serial_entries += most;
  }
  seconds_ = is_quadratic ? kQuadraticSite * free_variables + kQuadraticEdge * lookups / 2
                          : kTurn * free_variables + kEntry * (entries + lookups);
  seconds_ += 1e-9;
  serial_share_ = serial_entries / (entries + 1);
  bytes_ = is_quadratic ? 2.0 * problem.variables() : 4 * (problem.variables() + 2 * entries);
}

Cost SweepDesign::cost(double replicas, double sweeps) const {
  // An estimate of how much longer one thread of a GPU takes than one lane's share of a core.
  constexpr double kGpuThreadSlowness = 500;
  return {.core_seconds = seconds_ * replicas * sweeps,
          .sweeps = sweeps,
          .bytes = bytes_ * replicas,
          .gpu_seconds = kGpuThreadSlowness * serial_share_ * seconds_ * sweeps};
}

}  // namespace heatbath
