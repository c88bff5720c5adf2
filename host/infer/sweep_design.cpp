#include "host/infer/sweep_design.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace heatbath {
namespace {

bool fits_quadratic(const GraphProblem& problem, const Ties& ties) {
  for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
    if (problem.scopes[table].size() > 2) return false;
  }
  return !ties.has_zeros && std::ranges::max(problem.cardinalities) <= 2;
}

/// Blocks cost about twice as much as single sites of tables, but ten times quadratic ones. Those
/// are given up only where blocks would take in most variables.
bool wants_blocks(const SweepDesign& design, const NeighbourGraph& graph,
                  const InferOptions& options) {
  constexpr int kMostVariables = 1 << 18;
  const Ties& ties = design.ties;
  if (ties.has_zeros) return true;
  if (design.free_variables > kMostVariables) return false;
  const double edges_a_variable = static_cast<double>(graph.edges()) / design.free_variables;
  const bool is_sparse = edges_a_variable <= 3;
  const bool is_treelike = edges_a_variable <= 1.25;
  const bool is_tight = std::ranges::max(ties.strengths) >= Ties::kTight;
  if (fits_quadratic(design.problem, ties))
    return options.task != Task::best && (is_tight ? is_sparse : is_treelike);
  return is_tight || is_treelike;
}

}  // namespace

SweepDesign::SweepDesign(const ProblemGraph& graph, const InferOptions& options)
    : problem(graph.problem()), ties(problem) {
  if (const int states = std::ranges::max(problem.cardinalities); states > kMostStates) {
    throw InputError(fmt::format("a variable that is sampled may have at most {} states, not {}",
                                 kMostStates, states));
  }
  free_variables = problem.count_free();
  const bool is_tied = ties.has_zeros || (options.tempering && !ties.are_loose);
  const int plans = graph.affordable_orders(options);
  if (options.blocks.value_or(is_tied) && plans > 0) passes = pass_of_whole(graph);
  if (passes.empty() &&
      options.blocks.value_or(is_tied && plans > 2 && wants_blocks(*this, graph, options))) {
    passes = passes_of_blocks(graph, ties, plans);
  }
  is_quadratic = passes.empty() && fits_quadratic(problem, ties);
  if (passes.empty()) {
    add_single_sites(graph.colour_classes(), problem.free_variables(), passes.emplace_back());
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
  double lookups = 0;
  for (const int v : problem.scopes.values) lookups += problem.cardinalities[v];
  for (const Stage& stage : passes.front()) {
    constexpr double kBatchEntries = 64;
    double most = std::min(kBatchEntries, static_cast<double>(stage.size()));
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
    serial_entries_ += most;
  }
  seconds_ = is_quadratic ? kQuadraticSite * free_variables + kQuadraticEdge * lookups / 2
                          : kTurn * free_variables + kEntry * (entries + lookups);
  bytes_ = is_quadratic ? 2.0 * problem.variables() : 4 * (problem.variables() + 2 * entries);
}

Cost SweepDesign::cost(double replicas, double sweeps) const {
  constexpr double kLaunches = 0.5e-6;
  // On a GPU few replicas take as long as one thread's share, and many go as on so many cores.
  constexpr double kGpuThreadEntry = 1.2e-6;
  const double cores_a_gpu = is_quadratic ? 50 : 15;
  return {
      .core_seconds = (kLaunches + seconds_ * replicas) * sweeps,
      .sweeps = sweeps,
      .bytes = bytes_ * replicas,
      .gpu_seconds =
          std::max(kGpuThreadEntry * serial_entries_, seconds_ * replicas / cores_a_gpu) * sweeps};
}

}  // namespace heatbath
