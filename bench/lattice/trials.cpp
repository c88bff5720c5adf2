#include "bench/lattice/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <map>
#include <memory>
#include <utility>

#include "bench/lattice/baselines.hpp"
#include "bench/lattice/gpu.hpp"
#include "bench/lattice/probe.hpp"
#include "bench/lattice/stopwatch.hpp"
#include "bench/lattice/workloads.hpp"
#include "host/sampler/run.hpp"

namespace heatbath::bench {
namespace {

constexpr int kYardstickRepeats = 3;

/// A rate that others are held against: the best that has been measured. Copies share it.
class Yardstick {
 public:
  explicit Yardstick(std::function<double()> measure) : measure_(std::move(measure)) {}

  [[nodiscard]] double best() const { return *best_ > 0 ? *best_ : measure(); }

  [[nodiscard]] Trial trial(const std::string& name) const {
    return {name, [*this] { return Figures{measure()}; }};
  }

 private:
  [[nodiscard]] double measure() const {
    const double rate = measure_();
    *best_ = std::max(*best_, rate);
    return rate;
  }

  std::function<double()> measure_;
  std::shared_ptr<double> best_ = std::make_shared<double>();
};

using SharedBackend = std::shared_ptr<Backend>;

struct Rival {
  Baseline baseline;
  Yardstick rate;
};
using Rivals = std::vector<Rival>;

struct Ceilings {
  Yardstick philox_blocks;
  Yardstick bytes;
  double cache_bytes;

  void judge(const Demand& demand, Figures& figures) const {
    const double of_philox = figures.per_ns * demand.philox_blocks / philox_blocks.best();
    const double of_memory =
        demand.bytes_held > cache_bytes ? figures.per_ns * demand.bytes_moved / bytes.best() : 0;
    figures.share_of_limit = std::max(of_philox, of_memory);
    figures.limit = of_memory > of_philox ? "memory" : "Philox";
  }
};

std::shared_ptr<Probe> make_probe([[maybe_unused]] Backend& backend, const RunOptions& run) {
#ifdef HEATBATH_HAS_CUDA
  if (run.device == Device::cuda) return make_gpu_probe(backend);
#endif
  return make_cpu_probe(run);
}

Ceilings ceilings_of(const SharedBackend& backend, const RunOptions& run) {
  const std::shared_ptr<Probe> probe = make_probe(*backend, run);
  const auto philox_blocks = [=] {
    double blocks = 0;
    const Work draw = [&] { blocks = probe->draw_blocks(); };
    const double nanoseconds = best_nanoseconds(*backend, draw, kYardstickRepeats);
    return blocks / nanoseconds;
  };
  const auto bytes = [=] {
    const std::size_t size = std::bit_ceil(
        std::clamp(16 * probe->cache_bytes(), std::size_t{1} << 28, std::size_t{1} << 31));
    const std::size_t count = size / sizeof(std::uint32_t);
    const Buffer<std::uint32_t> words(*backend, count);
    const Work stream = [&] { probe->stream({words.data(), count}); };
    return static_cast<double>(size) / best_nanoseconds(*backend, stream, kYardstickRepeats);
  };
  return {Yardstick(philox_blocks), Yardstick(bytes), static_cast<double>(probe->cache_bytes())};
}

Rivals add_baselines(std::vector<Trial>& all, const SharedBackend& backend) {
  const std::string hardware =
      backend->device() == "cpu" ? "plain C++, 1 thread" : backend->hardware();
  Rivals rivals;
  for (const Baseline& baseline : baselines(*backend)) {
    const Yardstick rate([=] { return baseline.updates_per_ns(*backend, kYardstickRepeats); });
    all.push_back(
        rate.trial(fmt::format("{0}/{1} {2}x{2}", hardware, baseline.name, baseline.side)));
    rivals.push_back({baseline, rate});
  }
  return rivals;
}

std::optional<Yardstick> rival_of(Family family, const RunOptions& run, const Rivals& rivals) {
  const std::string simd = run.simd.value_or(instruction_sets().front());
  std::optional<Yardstick> last;
  for (const auto& [baseline, rate] : rivals) {
    if (baseline.family == family && baseline.simd.value_or(simd) == simd) last = rate;
  }
  return last;
}

Figures measure(const Workload& workload, const RunOptions& run, int repeats, const Rivals& rivals,
                const Ceilings& ceilings) {
  const double seconds = run.device == Device::cuda ? 0.5 : 0.3;
  Figures figures;
  for (int i = 0; i < repeats; ++i) {
    figures.per_ns = std::max(figures.per_ns, workload.updates_per_ns(run, seconds));
  }
  if (const auto rival = rival_of(workload.family(), run, rivals)) {
    figures.times_baseline = figures.per_ns / rival->best();
  }
  ceilings.judge(workload.demand(), figures);
  return figures;
}

}  // namespace

std::vector<Trial> trials(const std::vector<RunOptions>& devices, int repeats) {
  std::vector<Trial> all;
  std::map<Device, Rivals> rivals_on;
  for (RunOptions run : devices) {
    const SharedBackend backend = backend_choice(run)({});
    run.device = backend->device() == "cuda" ? Device::cuda : Device::cpu;
    if (!rivals_on.contains(run.device)) rivals_on[run.device] = add_baselines(all, backend);

    const std::string prefix = backend->hardware() + "/";
    const Ceilings ceilings = ceilings_of(backend, run);
    all.push_back(ceilings.philox_blocks.trial(prefix + "ceiling: Philox, in blocks"));
    all.push_back(ceilings.bytes.trial(prefix + "ceiling: memory, in bytes"));
    for (const Workload& workload : workloads(run.device)) {
      all.push_back({prefix + workload.name, std::bind_front(measure, workload, run, repeats,
                                                             rivals_on[run.device], ceilings)});
    }
  }
  return all;
}

void Table::print(const std::string& trial_name, const Figures& figures) {
  const std::size_t slash = trial_name.rfind('/');
  if (const std::string hardware = trial_name.substr(0, slash); hardware != hardware_) {
    hardware_ = hardware;
    fmt::print("\n{:<46}{:>11}{:>12}  {}\n", hardware, "updates/ns", "x baseline", "of limit");
  }
  std::string row = fmt::format("  {:<44}{:>11.{}f}", trial_name.substr(slash + 1), figures.per_ns,
                                figures.per_ns < 10 ? 3 : 1);
  if (figures.share_of_limit) {
    const auto& times = figures.times_baseline;
    row += fmt::format("{:>12}{:>5.0f}% {}", times ? fmt::format("{:.2f}", *times) : "",
                       100 * *figures.share_of_limit, figures.limit);
  }
  fmt::print("{}\n", row);
  std::fflush(stdout);
}

}  // namespace heatbath::bench
