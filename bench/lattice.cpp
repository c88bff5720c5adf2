// Updates a second of ising() on every device and instruction set, beside plain C++.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "heatbath/heatbath.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "plain_ising.hpp"

namespace heatbath::bench {
namespace {

constexpr double kBeta = 0.44;

void report(benchmark::State& state, double updates_an_iteration) {
  state.counters["updates"] = {updates_an_iteration, benchmark::Counter::kIsIterationInvariantRate};
}

void time_plain(benchmark::State& state, void (PlainIsing::*sweep)()) {
  constexpr int kSide = 4096;
  PlainIsing lattice(kSide, kBeta);
  while (state.KeepRunning()) (lattice.*sweep)();
  benchmark::DoNotOptimize(lattice.magnetization());
  report(state, 1.0 * kSide * kSide);
}

/// Whole calls, with their set-up.
void time_ising(benchmark::State& state, IsingOptions options) {
  double sites = options.effort.chains.value_or(1);
  for (const std::int64_t length : options.shape) sites *= static_cast<double>(length);
  const int sweeps =
      std::max(static_cast<int>((options.run.device == Device::cuda ? 2e11 : 5e8) / sites), 10);
  options.effort.sweeps = sweeps;
  while (state.KeepRunning()) benchmark::DoNotOptimize(ising(options));
  report(state, sites * sweeps);
}

std::vector<std::pair<std::string, IsingOptions>> workloads() {
  std::vector<std::pair<std::string, IsingOptions>> all;
  const auto add = [&](const std::string& name,
                       const std::vector<std::int64_t>& shape) -> IsingOptions& {
    IsingOptions& options = all.emplace_back(name, IsingOptions{}).second;
    options.shape = shape;
    options.betas = {shape.size() == 3 ? kBeta / 2 : kBeta};
    options.measure_every = 1000;
    options.effort = {.chains = 1, .warmup = 0, .sweeps = {}};
    return options;
  };
  add("4096x4096", {4096, 4096});
  add("4096x4096, measured", {4096, 4096}).measure_every = 1;
  add("4096x4096, field", {4096, 4096}).field = 0.1;
  add("4096x4096, glass", {4096, 4096}).couplings = Couplings::glass;
  add("3001x3001", {3001, 3001});
  add("256x256x256", {256, 256, 256});
  add("1024 of 64x64", {64, 64}).effort.chains = 1024;
  add("line of 2^20", {1 << 20});
  return all;
}

std::vector<std::pair<std::string, RunOptions>> devices() {
  std::vector<std::pair<std::string, RunOptions>> all;
  for (const std::string& simd : instruction_sets()) {
    for (const int threads : {1, 2}) {
      if (simd == "scalar" || (threads > 1 && simd != instruction_sets().front())) continue;
      RunOptions& run =
          all.emplace_back(fmt::format("{} x {}", simd, threads), RunOptions{}).second;
      run.device = Device::cpu;
      run.simd = simd;
      run.threads = threads;
    }
  }
  if (!cuda_obstacle()) all.emplace_back("cuda", RunOptions{}).second.device = Device::cuda;
  return all;
}

void register_all() {
  const auto add = [](const std::string& name, auto time, const auto& argument) {
    benchmark::RegisterBenchmark(name.c_str(), time, argument)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  add("plain C++/4096x4096", time_plain, &PlainIsing::sweep);
  add("plain C++, vectorised/4096x4096", time_plain, &PlainIsing::sweep_vectorised);
  for (const auto& [device, run] : devices()) {
    for (auto& [name, options] : workloads()) {
      options.run = run;
      add(fmt::format("{}/{}", device, name), time_ising, options);
    }
  }
}

}  // namespace
}  // namespace heatbath::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  heatbath::bench::register_all();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
