#include "host/sampler/backend_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "heatbath/error.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/one_process.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath {
namespace {

constexpr int kMaxThreads = 1024;

// What it takes to wake a GPU and to launch a sweep on it, and about how many cores it is worth,
// all as measured on an H100. A job that the CPU ends sooner stays there.
constexpr double kGpuStartSeconds = 0.3;
constexpr double kGpuSweepSeconds = 12e-6;
constexpr double kCoresAGpu = 100;

/// With less of a sweep than this each, threads lose more in handing over than they gain.
constexpr double kLeastShareSeconds = 10e-6;

}  // namespace

std::vector<std::string> instruction_sets() { return cpu_instruction_sets(); }

void require_memory(double bytes) {
  rlimit cap{RLIM_INFINITY, RLIM_INFINITY};  // From ulimit -v.
  getrlimit(RLIMIT_AS, &cap);
  const rlim_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const auto memory = static_cast<double>(std::min(physical, cap.rlim_cur));
  if (bytes > memory) {
    throw InputError(fmt::format("this job needs {:.1f} GiB of memory, and can have at most {:.1f}",
                                 bytes * 0x1p-30, memory * 0x1p-30));
  }
}

ProcessGroup& processes_of(const RunOptions& options) {
  return options.processes != nullptr ? *options.processes : one_process();
}

int threads_for(const RunOptions& options) {
  if (options.threads) return in_range("threads", *options.threads, 1, kMaxThreads);
  const int sharers = processes_of(options).place_on_machine().size;
  if (sharers == 1) return cpu_threads();
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / sharers, 1,
                    cpu_threads());
}

BackendChoice backend_choice(const RunOptions& options) {
  const int threads = threads_for(options);
  const auto usable = instruction_sets();
  const std::string simd = options.simd.value_or(usable.front());
  if (std::ranges::find(usable, simd) == usable.end()) {
    throw InputError(fmt::format("this CPU cannot run the instruction set '{}'; it has {}", simd,
                                 fmt::join(usable, ", ")));
  }
  if (const ProcessGroup& processes = processes_of(options);
      processes.has_several() && options.device != Device::cpu) {
    cuda_take_turn(processes.place_on_machine().rank);
  }
  if (options.device == Device::cuda) {
    if (const auto obstacle = cuda_obstacle()) throw Error("cannot use CUDA: " + *obstacle);
  }
  return [device = options.device, stream = options.cuda_stream, simd, threads,
          is_told = options.threads.has_value()](const Cost& cost) {
    int used = threads;
    if (!is_told && cost.sweeps > 0) {
      const double worthwhile = cost.core_seconds / cost.sweeps / kLeastShareSeconds;
      used = static_cast<int>(std::clamp<double>(worthwhile, 1, threads));
    }
    const double gpu_seconds = std::max(
        {kGpuSweepSeconds * cost.sweeps, cost.gpu_seconds, cost.core_seconds / kCoresAGpu});
    const bool gpu_is_faster = cost.core_seconds / used > kGpuStartSeconds + gpu_seconds;
    const bool on_gpu = device == Device::cuda ||
                        (device == Device::automatic && gpu_is_faster && !cuda_obstacle());
    return on_gpu ? make_cuda_backend(stream) : make_cpu_backend(simd, used);
  };
}

}  // namespace heatbath
