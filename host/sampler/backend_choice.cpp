#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "heatbath/error.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"
#include "kernels/cpu/cpu_backend.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath {
namespace {

constexpr int kMaxThreads = 1024;

// About what it takes to wake a GPU and to launch a sweep on it. Both are estimates. A job that the
// CPU ends sooner stays there.
constexpr double kGpuStartSeconds = 0.25;
constexpr double kGpuSweepSeconds = 15e-6;

/// With less of a sweep than this each, threads lose more in handing over than they gain.
constexpr double kLeastShareSeconds = 10e-6;

}  // namespace

std::vector<std::string> instruction_sets() { return cpu_instruction_sets(); }

BackendChoice backend_choice(const RunOptions& options) {
  const int threads =
      options.threads ? in_range("threads", *options.threads, 1, kMaxThreads) : cpu_threads();
  const auto usable = instruction_sets();
  const std::string simd = options.simd.value_or(usable.front());
  if (std::ranges::find(usable, simd) == usable.end()) {
    throw InputError(fmt::format("this CPU cannot run the instruction set '{}'; it has {}", simd,
                                 fmt::join(usable, ", ")));
  }
  if (options.device == Device::cuda) {
    if (const auto obstacle = cuda_obstacle()) throw Error("cannot use CUDA: " + *obstacle);
  }
  return [device = options.device, simd, threads,
          is_told = options.threads.has_value()](const Cost& cost) {
    int used = threads;
    if (!is_told && cost.sweeps > 0) {
      const double worthwhile = cost.core_seconds / cost.sweeps / kLeastShareSeconds;
      used = static_cast<int>(std::clamp<double>(worthwhile, 1, threads));
    }
    const bool gpu_is_faster = cost.core_seconds / used >
                               kGpuStartSeconds + kGpuSweepSeconds * cost.sweeps + cost.gpu_seconds;
    const bool on_gpu = device == Device::cuda ||
                        (device == Device::automatic && gpu_is_faster && !cuda_obstacle());
    return on_gpu ? make_cuda_backend() : make_cpu_backend(simd, used);
  };
}

}  // namespace heatbath
