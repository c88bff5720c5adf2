#include <cuda_runtime.h>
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
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the failure, or the next launch would report it.
  throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

cudaStream_t stream_of(void* stream) {
  return stream == nullptr ? cudaStreamPerThread : static_cast<cudaStream_t>(stream);
}

void copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return;  // The pointers may then be null.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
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
  DeviceMemory(std::size_t bytes, cudaStream_t stream) : bytes_(bytes), stream_(stream) {
    check(cudaStreamSynchronize(cudaStreamPerThread));  // Thrust writes the zeros there.
  }

  std::byte* data() override { return thrust::raw_pointer_cast(bytes_.data()); }
  void write(std::size_t offset, std::span<const std::byte> from) override {
    copy(data() + offset, from.data(), from.size(), stream_);
  }
  void read(std::size_t offset, std::span<std::byte> to) const override {
    copy(to.data(), thrust::raw_pointer_cast(bytes_.data()) + offset, to.size(), stream_);
  }

 private:
  thrust::device_vector<std::byte> bytes_;
  cudaStream_t stream_;
};

int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

/// Launches the kernels of jobs.
class Launcher {
 public:
  explicit Launcher(cudaStream_t stream)
      : stream_(stream), room_(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {
    // Only code for compute capability 9.0 or later waits for the launch before it by itself.
    cudaFuncAttributes compiled{};
    check(cudaFuncGetAttributes(&compiled, HB_LANES::sweep_kernel<DrawSpins>));
    overlap_.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap_.val.programmaticStreamSerializationAllowed = compiled.ptxVersion >= 90;
  }

  [[nodiscard]] std::size_t room() const { return room_; }

  template <class... Arguments>
  void launch(void (*kernel)(Arguments...), HB_LANES::LaunchShape shape,
              const Arguments&... arguments) {
    if (shape.shared_bytes > 0) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(shape.shared_bytes)));
    }
    const cudaLaunchConfig_t config{
        .gridDim = shape.blocks,
        .blockDim = shape.threads,
        .dynamicSmemBytes = shape.shared_bytes,
        .stream = stream_,
        .attrs = &overlap_,
        .numAttrs = overlap_.val.programmaticStreamSerializationAllowed ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, arguments...));
  }

 private:
  cudaStream_t stream_;
  std::size_t room_;
  cudaLaunchAttribute overlap_{};
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(cudaStream_t stream) : stream_(stream), launcher_(stream) {}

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
    return kBlocksAMultiprocessor * attribute(cudaDevAttrMultiProcessorCount);
  }

  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return with_thrust([&] { return std::make_unique<DeviceMemory>(bytes, stream_); });
  }

  void launch(const Job& job, const ParameterChains& riders) override {
    HB_LANES::dispatch(job, riders, launcher_);
  }

  void launch(const ChainJob& job) override { launch_on(stream_, job); }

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
    check(cudaStreamSynchronize(stream_));
    if (side_) check(cudaStreamSynchronize(side_.get()));
  }

 private:
  static void launch_on(cudaStream_t stream, const ChainJob& job) {
    job.rules->gpu(job.steps, job.model, stream);
    check(cudaGetLastError());
  }

  cudaStream_t stream_;
  Launcher launcher_;
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> side_{nullptr, cudaStreamDestroy};
};

}  // namespace

void cuda_take_turn(int turn) {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) == cudaSuccess) return check(cudaSetDevice(turn % gpus));
  cudaGetLastError();
}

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

std::unique_ptr<Backend> make_cuda_backend(void* stream) {
  return std::make_unique<CudaBackend>(stream_of(stream));
}

void cuda_copy(void* to, const void* from, std::size_t bytes, void* stream) {
  if (const auto obstacle = cuda_obstacle())
    throw Error("cannot use an array on a GPU: " + *obstacle);
  copy(to, from, bytes, stream_of(stream));
}

}  // namespace heatbath
