#include "bench/graph_timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "heatbath/infer.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath::bench {
namespace {

struct Workload {
  const char* name;
  FactorGraph model;
  double updates;  ///< For about a fifth of a second on one core.
  int chains = 0;
  bool blocks = false;
};

FactorGraph grid_of_tables(int side, int states) {
  FactorGraph model(std::vector(side * side, states));
  const auto add = [&](const std::vector<int>& scope) {
    std::vector<double> table(model.table_size(scope));
    for (std::size_t i = 0; i < table.size(); ++i) {
      table[i] = static_cast<double>(2 + (i * i + scope.back()) % 7);
    }
    model.add_factor(scope, table);
  };
  for (int v = 0; v < side * side; ++v) {
    add({v});
    if (v % side > 0) add({v - 1, v});
    if (v >= side) add({v - side, v});
  }
  return model;
}

std::vector<Workload> workloads() {
  return {{"5,000 spins of degree 15", cases::sparse_spins(5000, 15), 4e8},
          {"the same, 1,024 chains", cases::sparse_spins(5000, 15), 4e8, 1024},
          {"500,000 of degree 6", cases::sparse_spins(500'000, 6), 4e8, 64},
          {"300 spins, most pairs", cases::sparse_spins(300, 600), 1e8},
          {"10 x 10 tables, 2 states", grid_of_tables(10, 2), 4e8},
          {"the same in blocks", grid_of_tables(10, 2), 5e7, 0, true},
          {"10 x 10 tables, 3 states", grid_of_tables(10, 3), 5e7},
          {"10 x 10 tables, 10 states", grid_of_tables(10, 10), 1e7}};
}

}  // namespace

void print_graph_timings(const RunOptions& run, int repeats) {
  const bool on_gpu = run.device == Device::cuda;
  fmt::print("\nGraphs, best of {}\n", repeats);
  for (const Workload& work : workloads()) {
    const int chains = work.chains > 0 ? work.chains : (on_gpu ? 1 << 16 : 64);
    const double sweeps = work.updates * (on_gpu ? 100 : 1) / chains / work.model.variables();
    const InferOptions options{
        .method = Method::gibbs,
        .tempering = false,
        .blocks = work.blocks,
        .effort = {chains, 0, std::clamp(static_cast<int>(sweeps), 50, 50'000)},
        .run = run};
    double best = 0;
    for (int i = 0; i < repeats; ++i) {
      best = std::max(best, infer(work.model, options).sampling->updates_per_ns);
    }
    fmt::print("  {:<28}{:>7} chains{:>10.3g} updates/ns\n", work.name, chains, best);
    std::fflush(stdout);
  }
}

}  // namespace heatbath::bench
