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

/// About what it takes to wake a GPU. A job that the CPU ends sooner stays there.
constexpr double kGpuStartSeconds = 0.25;

}  // namespace

std::vector<std::string> instruction_sets() { return cpu_instruction_sets(); }

BackendChoice backend_choice(const RunOptions& options) {
  const int threads =
      options.threads ? in_range("threads", *options.threads, 1, kMaxThreads) : cpu_threads();
  const auto usable = instruction_sets();
  const std::string simd = options.simd.value_or(usable.front());
  if (std::find(usable.begin(), usable.end(), simd) == usable.end()) {
    throw InputError(fmt::format("this CPU cannot run the instruction set '{}'; it has {}", simd,
                                 fmt::join(usable, ", ")));
  }
  if (options.device == Device::cuda) {
    if (const auto obstacle = cuda_obstacle()) throw Error("cannot use CUDA: " + *obstacle);
  }
  return [device = options.device, simd, threads](double core_seconds) {
    const bool on_gpu =
        device == Device::cuda || (device == Device::automatic &&
                                   core_seconds / threads > kGpuStartSeconds && !cuda_obstacle());
    return on_gpu ? make_cuda_backend() : make_cpu_backend(simd, threads);
  };
}

}  // namespace heatbath
