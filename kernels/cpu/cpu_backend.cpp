#include "kernels/cpu/cpu_backend.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "kernels/cpu/host_memory.hpp"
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
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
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
        scratch_(std::make_unique_for_overwrite<Scratches>(threads)) {}

  [[nodiscard]] std::string device() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {} thread{}", set_.name, threads_, threads_ == 1 ? "" : "s");
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<HostMemory>(bytes);
  }

  void launch(const Job& job, const ParameterChains& riders) override {
    const TileWorker worker = set_.workers->jobs[job.index()];
    const auto [data, job_tiles] = std::visit(
        [](const auto& any) { return std::pair<const void*, int>(&any, any.tiles()); }, job);
    const int tiles = riders.count + job_tiles;
    if (tiles == 0) return;

#pragma omp parallel for num_threads(threads_) schedule(guided) if (tiles > 1)
    for (int tile = 0; tile < tiles; ++tile) {
      CpuScratch& scratch = scratch_[omp_get_thread_num()];
      if (tile < riders.count) {
        set_.workers->riders(&riders, tile, scratch);
      } else {
        worker(data, tile - riders.count, scratch);
      }
    }
  }

  void wait() override {}

 private:
  using Scratches = CpuScratch[];  // NOLINT(modernize-avoid-c-arrays): left uninitialised

  InstructionSet set_;
  int threads_;
  std::unique_ptr<Scratches> scratch_;
};

}  // namespace

std::vector<std::string> cpu_instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : usable_instruction_sets()) names.push_back(set.name);
  return names;
}

int cpu_threads() { return omp_get_max_threads(); }

std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set, int threads) {
  const auto sets = usable_instruction_sets();
  const auto set = std::find_if(sets.begin(), sets.end(), [&](const InstructionSet& usable) {
    return usable.name == instruction_set;
  });
  return std::make_unique<CpuBackend>(*set, threads);
}

}  // namespace heatbath
