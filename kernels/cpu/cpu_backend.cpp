#include "kernels/cpu/cpu_backend.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/cpu/host_memory.hpp"
#include "kernels/cpu/thread_pool.hpp"
#include "kernels/cpu/tile_workers.hpp"

namespace heatbath {
namespace {

struct InstructionSet {
  std::string name;
  const TileWorkers* workers;
  ChainRules::OnCpu ChainRules::*chain_rule;
};

std::vector<InstructionSet> usable_instruction_sets() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    sets.push_back({"avx512", &avx512::kTileWorkers, &ChainRules::avx512});
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back({"avx2", &avx2::kTileWorkers, &ChainRules::avx2});
  }
#elif defined(__aarch64__)
  sets.push_back({"neon", &neon::kTileWorkers, &ChainRules::neon});
#endif
  sets.push_back({"scalar", &scalar::kTileWorkers, &ChainRules::scalar});
  return sets;
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(InstructionSet set, int threads)
      : set_(std::move(set)),
        threads_(threads),
        scratch_(std::make_unique_for_overwrite<Scratches>(threads)),
        pool_(threads) {}

  [[nodiscard]] std::string device() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {} thread{}", set_.name, threads_, threads_ == 1 ? "" : "s");
  }

  [[nodiscard]] int tiles_to_fill() const override { return threads_ == 1 ? 1 : 4 * threads_; }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<HostMemory>(bytes);
  }

  void launch(const Job& job, const ParameterChains& riders) override {
    const TileWorker worker = set_.workers->jobs[job.index()];
    const void* data = std::visit([](const auto& any) -> const void* { return &any; }, job);
    const auto tiles =
        std::visit([&](const auto& any) { return riders.tiles() + any.tiles(); }, job);
    run(static_cast<int>(tiles), [&](int tile, int thread) {
      if (tile < riders.count) {
        set_.workers->riders(&riders, tile, scratch_[thread]);
      } else {
        worker(data, tile - riders.count, scratch_[thread]);
      }
    });
  }

  void launch(const ChainJob& job) override {
    launch_beside(job);
    wait();
  }

  void launch_beside(const ChainJob& job) override {
    wait();
    waiting_ = job;
  }

  void wait() override {
    if (waiting_) run(0, [](int /*tile*/, int /*thread*/) {});
  }

 private:
  using Scratches = CpuScratch[];  // NOLINT(modernize-avoid-c-arrays): left uninitialised

  /// Works the tiles and those of any waiting chains, spread evenly among them.
  template <class Work>
  void run(int tiles, const Work& work) {
    const std::optional<ChainJob> chains = std::exchange(waiting_, std::nullopt);
    const std::int64_t extra = chains ? chains->steps.tiles() : 0;
    const std::int64_t all = tiles + extra;
    pool_.run(static_cast<int>(all), [&](int first, int last, int thread) {
      for (int i = first; i < last; ++i) {
        const auto chain_tile = static_cast<int>(extra == 0 ? 0 : i * extra / all);
        if (extra > 0 && (i + 1) * extra / all > chain_tile) {
          (chains->rules->*set_.chain_rule)(chains->steps, chains->model, chain_tile);
        } else {
          work(i - chain_tile, thread);
        }
      }
    });
  }

  InstructionSet set_;
  std::optional<ChainJob> waiting_;
  int threads_;
  std::unique_ptr<Scratches> scratch_;
  ThreadPool pool_;
};

}  // namespace

std::vector<std::string> cpu_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : usable_instruction_sets()) names.push_back(set.name);
  return names;
}

int cpu_threads() {
  cpu_set_t allowed;
  // This fails only on a machine with more CPUs than the set can hold.
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set, int threads) {
  const auto sets = usable_instruction_sets();
  const auto set = std::ranges::find(sets, instruction_set, &InstructionSet::name);
  return std::make_unique<CpuBackend>(*set, threads);
}

}  // namespace heatbath
