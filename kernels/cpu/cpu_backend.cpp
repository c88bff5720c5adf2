#include "kernels/cpu/cpu_backend.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <utility>

#include "kernels/cpu/host_memory.hpp"
#include "kernels/cpu/thread_pool.hpp"
#include "kernels/cpu/tile_workers.hpp"

namespace heatbath {
namespace {

struct InstructionSet {
  std::string name;
  const TileWorkers* workers;
};

std::vector<InstructionSet> usable_instruction_sets() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    sets.push_back({"avx512", &avx512::kTileWorkers});
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back({"avx2", &avx2::kTileWorkers});
  }
#elif defined(__aarch64__)
  sets.push_back({"neon", &neon::kTileWorkers});
#endif
  sets.push_back({"scalar", &scalar::kTileWorkers});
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
    pool_.run(static_cast<int>(tiles), [&](int first, int last, int thread) {
      for (int tile = first; tile < last; ++tile) {
        if (tile < riders.count) {
          set_.workers->riders(&riders, tile, scratch_[thread]);
        } else {
          worker(data, tile - riders.count, scratch_[thread]);
        }
      }
    });
  }

  void wait() override {}

 private:
  using Scratches = CpuScratch[];  // NOLINT(modernize-avoid-c-arrays): left uninitialised

  InstructionSet set_;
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
  const auto set = std::find_if(sets.begin(), sets.end(), [&](const InstructionSet& usable) {
    return usable.name == instruction_set;
  });
  return std::make_unique<CpuBackend>(*set, threads);
}

}  // namespace heatbath
