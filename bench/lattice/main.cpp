// The lattice kernels on every device and instruction set, beside baselines and ceilings.

#include <benchmark/benchmark.h>

#include <optional>
#include <string>
#include <vector>

#include "bench/lattice/trials.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath::bench {
namespace {

constexpr const char* kPerNs = "per_ns";
constexpr const char* kTimesBaseline = "times_baseline";
constexpr const char* kShareOfLimit = "share_of_limit";

std::vector<RunOptions> devices() {
  std::vector<RunOptions> all;
  for (const std::string& simd : instruction_sets()) {
    all.push_back({.device = Device::cpu, .threads = 1, .simd = simd});
  }
  all.push_back({.device = Device::cpu, .threads = 2});
  if (!cuda_obstacle()) all.push_back({.device = Device::cuda});
  return all;
}

/// The time reported is that of one update.
void record(benchmark::State& state, const Trial& trial) {
  while (state.KeepRunning()) {
    const Figures figures = trial.run();
    state.SetIterationTime(1e-9 / figures.per_ns);
    state.counters[kPerNs] = figures.per_ns;
    if (figures.times_baseline) state.counters[kTimesBaseline] = *figures.times_baseline;
    if (figures.share_of_limit) state.counters[kShareOfLimit] = *figures.share_of_limit;
    state.SetLabel(figures.limit);
  }
}

class TableReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const auto counter = [&](const char* name) {
        return run.counters.contains(name) ? std::optional(run.counters.at(name).value)
                                           : std::nullopt;
      };
      const std::string statistic = run.aggregate_name.empty() ? "" : ": " + run.aggregate_name;
      table_.print(run.run_name.function_name + statistic,
                   {counter(kPerNs).value_or(0), counter(kTimesBaseline), counter(kShareOfLimit),
                    run.report_label});
    }
  }

 private:
  Table table_;
};

}  // namespace
}  // namespace heatbath::bench

int main(int argc, char** argv) {
  using namespace heatbath::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const Trial& trial : trials(devices(), 1)) {
    benchmark::RegisterBenchmark(trial.name.c_str(), record, trial)->Iterations(1)->UseManualTime();
  }
  TableReporter table;
  benchmark::RunSpecifiedBenchmarks(&table);
  benchmark::Shutdown();
}
