#include <algorithm>
#include <fstream>
#include <string>

#include "bench/lattice/probe.hpp"
#include "bench/lattice/probe_loops.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cpu/thread_pool.hpp"

namespace heatbath::bench {
namespace {

const ProbeLoops& loops_of([[maybe_unused]] const std::string& instruction_set) {
#if defined(__x86_64__)
  if (instruction_set == "avx512") return avx512::kProbeLoops;
  if (instruction_set == "avx2") return avx2::kProbeLoops;
#elif defined(__aarch64__)
  if (instruction_set == "neon") return neon::kProbeLoops;
#endif
  return scalar::kProbeLoops;
}

class CpuProbe final : public Probe {
 public:
  CpuProbe(const ProbeLoops& loops, int threads)
      : loops_(loops), threads_(threads), pool_(threads) {}

  /// Not sysconf's figure, which on AMD processors adds up caches that a core cannot use.
  [[nodiscard]] std::size_t cache_bytes() const override {
    constexpr std::size_t kUsualBytes = 32 << 20;
    const std::string levels = "/sys/devices/system/cpu/cpu0/cache/index";
    std::size_t most = 0;
    std::size_t kibibytes = 0;
    for (int i = 0; std::ifstream(levels + std::to_string(i) + "/size") >> kibibytes; ++i) {
      most = std::max(most, 1024 * kibibytes);
    }
    return most > 0 ? most : kUsualBytes;
  }

  double draw_blocks() override {
    const int tiles = 256 * threads_;
    pool_.run(tiles, [&](int first, int last, int /*thread*/) {
      for (int tile = first; tile < last; ++tile) loops_.draw_blocks({1, 1}, tile);
    });
    return 1.0 * tiles * loops_.blocks_a_tile;
  }

  /// With the widest loads, since it is the memory that is measured.
  void stream(std::span<const std::uint32_t> words) override {
    constexpr std::int64_t kTileWords = 1 << 18;
    const ProbeLoops& widest = loops_of(cpu_instruction_sets().front());
    pool_.run(static_cast<int>(words.size() / kTileWords),
              [&](int first, int last, int /*thread*/) {
                widest.stream(&words[first * kTileWords], (last - first) * kTileWords);
              });
  }

 private:
  const ProbeLoops& loops_;
  int threads_;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Probe> make_cpu_probe(const RunOptions& run) {
  return std::make_unique<CpuProbe>(loops_of(run.simd.value_or(cpu_instruction_sets().front())),
                                    run.threads.value_or(cpu_threads()));
}

}  // namespace heatbath::bench
