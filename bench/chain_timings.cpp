#include "bench/chain_timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "bench/lattice/stopwatch.hpp"
#include "heatbath/together.hpp"

namespace heatbath::bench {
namespace {

using Kind = Proposal::Kind;

struct Workload {
  const char* name;
  Density density;
  Proposal proposal;
  double steps;  ///< Of all chains, for a fifth of a second on one core.
  int chains = 0;
  bool by_coordinate = false;
};

std::vector<Workload> workloads() {
  return {{"cauchy, uniform:1", NamedDensity{"cauchy"}, {Kind::uniform, 1}, 2e8},
          {"the same, typed", Expression{"-log(1 + x^2)"}, {Kind::uniform, 1}, 1e8},
          {"rayleigh:4, chi-square", NamedDensity{"rayleigh:4"}, {Kind::chi_square}, 2e7},
          {"the same, typed", Expression{"log(x) - x^2/32"}, {Kind::chi_square}, 2e7},
          {"normal", NamedDensity{"normal"}, {}, 2e8},
          {"the same, typed", Expression{"-x^2/2"}, {}, 1e8},
          {"normal, one chain", NamedDensity{"normal"}, {}, 2e6, 1},
          {"normal, 10^7 chains", NamedDensity{"normal"}, {}, 4e8, 10'000'000},
          {"mixture", NamedDensity{"mixture"}, {}, 5e7},
          {"correlated:0.9,32", NamedDensity{"correlated:0.9,32"}, {}, 5e6},
          {"correlated:0.9,3, Gibbs", NamedDensity{"correlated:0.9,3"}, {}, 2e7, 0, true}};
}

MhOptions options_of(const Workload& work, const RunOptions& run) {
  const bool on_gpu = run.device == Device::cuda;
  const int usual_chains = on_gpu ? 1 << 20 : 4096;
  const int chains = work.chains > 0 ? work.chains : usual_chains;
  const double steps = work.steps * (on_gpu && chains > 1 ? 100 : 1) / chains;
  return {.density = work.density,
          .proposal = work.proposal,
          .by_coordinate = work.by_coordinate,
          .effort = {chains, 0, static_cast<int>(steps)},
          .max_draws = 1,
          .run = run};
}

void time_riding(const RunOptions& run, int repeats, std::int64_t side) {
  IsingOptions lattice;
  lattice.shape = {side, side};
  lattice.betas = {0.44};
  const std::int64_t updates = run.device == Device::cuda ? 100'000'000'000 : 3'000'000'000;
  lattice.effort = {1, 0, static_cast<int>(std::min<std::int64_t>(updates / side / side, 20000))};
  lattice.run = run;
  const MhOptions chains = options_of(workloads().front(), run);
  const double apart = best_seconds([&] { ising(lattice), mh(chains); }, repeats);
  const double at_once = best_seconds([&] { together(lattice, chains); }, repeats);
  fmt::print("  cauchy with {0}x{0} spins: {1:.3f} s apart, {2:.3f} s together\n", side, apart,
             at_once);
}

}  // namespace

void print_chain_timings(const RunOptions& run, int repeats) {
  fmt::print("\nMetropolis-Hastings, best of {}\n", repeats);
  for (const Workload& work : workloads()) {
    const MhOptions options = options_of(work, run);
    double best = 0;
    for (int i = 0; i < repeats; ++i) best = std::max(best, mh(options).steps_per_ns);
    fmt::print("  {:<26}{:>10.4g} steps/ns\n", work.name, best);
    std::fflush(stdout);
  }
  for (const int side : {512, 4096}) time_riding(run, repeats, side);
}

}  // namespace heatbath::bench
