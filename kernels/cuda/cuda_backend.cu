#include <cuda_runtime.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/system_error.h>

#include <new>
#include <string>

#include "heatbath/error.hpp"
#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/cuda/kernel.cuh"

namespace heatbath {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// Runs a Thrust call and gives its failures the library's own type.
template <class Call>
auto with_thrust(const Call& call) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    cudaGetLastError();  // Clears the failure, or the next launch would report it.
    throw Error("the GPU has too little free memory for this job; the CPU may have enough");
  } catch (const thrust::system_error& error) {
    throw Error(std::string("CUDA: ") + error.what());
  }
}

class DeviceMemory final : public Memory {
 public:
  explicit DeviceMemory(std::size_t bytes) : bytes_(bytes) {}

  std::byte* data() override { return thrust::raw_pointer_cast(bytes_.data()); }
  void write(std::span<const std::byte> from) override {
    with_thrust([&] { thrust::copy_n(from.data(), from.size(), bytes_.begin()); });
  }
  void read(std::size_t offset, std::span<std::byte> to) const override {
    with_thrust([&] { thrust::copy_n(bytes_.begin() + offset, to.size(), to.data()); });
  }

 private:
  thrust::device_vector<std::byte> bytes_;
};

struct Launch {
  template <class... Arguments>
  void operator()(void (*kernel)(Arguments...), unsigned blocks, unsigned threads,
                  const Arguments&... arguments) const {
    kernel<<<blocks, threads>>>(arguments...);
    check(cudaGetLastError());
  }
};

/// Thrust and the kernels share the default stream, which is the calling thread's own.
class CudaBackend final : public Backend {
 public:
  [[nodiscard]] std::string device() const override { return "cuda"; }
  [[nodiscard]] std::string hardware() const override {
    int device = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&device));
    check(cudaGetDeviceProperties(&properties, device));
    return properties.name;
  }

  [[nodiscard]] int tiles_to_fill() const override {
    constexpr int kBlocksAMultiprocessor = 8;
    int device = 0;
    int multiprocessors = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    return kBlocksAMultiprocessor * multiprocessors;
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return with_thrust([&] { return std::make_unique<DeviceMemory>(bytes); });
  }

  void launch(const Job& job, const ParameterChains& riders) override {
    HB_LANES::dispatch(job, riders, Launch{});
  }

  void launch(const ChainJob& job) override { launch_on(cudaStreamPerThread, job); }

  /// A stream of their own lets the chains keep their own registers and outlast a short launch. Its
  /// priority has their blocks start as soon as there is room.
  void launch_beside(const ChainJob& job) override {
    if (!side_) {
      wait();
      int least = 0;
      int greatest = 0;
      cudaStream_t stream = nullptr;
      check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
      check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest));
      side_.reset(stream);
    }
    launch_on(side_.get(), job);
  }

  void wait() override {
    check(cudaStreamSynchronize(cudaStreamPerThread));
    if (side_) check(cudaStreamSynchronize(side_.get()));
  }

 private:
  static void launch_on(cudaStream_t stream, const ChainJob& job) {
    job.rules->gpu(job.steps, job.model, stream);
    check(cudaGetLastError());
  }

  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> side_{nullptr, cudaStreamDestroy};
};

}  // namespace

std::optional<std::string> cuda_obstacle() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is installed";
  }
  // This fails alike for no GPU, a driver that is too old and a GPU that the build has no code for.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, HB_LANES::sweep_kernel<DrawSpins>);
  if (status == cudaSuccess) return std::nullopt;
  cudaGetLastError();
  return cudaGetErrorString(status);
}

std::unique_ptr<Backend> make_cuda_backend() { return std::make_unique<CudaBackend>(); }

}  // namespace heatbath
