#include "tests/backends/gpu_check/device_arrays.hpp"

#ifdef HEATBATH_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include <span>
#include <vector>

#include "heatbath/denoise.hpp"
#include "heatbath/potts.hpp"
#include "host/sampler/run.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath {

void* new_stream() {
#ifdef HEATBATH_HAS_CUDA
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
#else
  return nullptr;
#endif
}

bool device_arrays_give_the_hosts_bytes(const RunOptions& run) {
  // Of 24 x 20 pixels of four channels, the first three are the picture.
  const std::vector<std::int64_t> shape{24, 20, 3};
  const std::vector<std::int64_t> strides{80, 4, 1};
  std::vector<float> on_host = cases::noisy_photo(80, 24).values;
  const auto backend = backend_choice(run)({});
  const Buffer<float> buffer(*backend, on_host);
  const std::span on_device(buffer.data(), on_host.size());
  const OnDevice device{run.cuda_stream};

  PottsOptions costs;
  costs.betas = {5};
  costs.effort.sweeps = 4;
  costs.run = run;
  costs.run.seed = cases::kSeed;
  costs.unary = {on_device, shape, strides, device};
  const Labelling labelling = best_labelling(costs);
  costs.unary = {std::span(on_host), shape, strides};
  if (best_labelling(costs).labels != labelling.labels) return false;

  const DenoiseOptions options{.effort = {1, 0, 2}, .run = costs.run};
  denoise({on_device, shape, strides, device}, {on_device, shape, strides, device}, options);
  denoise({std::span(on_host), shape, strides}, {std::span(on_host), shape, strides}, options);
  return buffer.read() == on_host;
}

}  // namespace heatbath
