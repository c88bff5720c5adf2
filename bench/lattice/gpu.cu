#include <cuda_runtime.h>
#include <curand_philox4x32_x.h>

#include <string>
#include <vector>

#include "bench/lattice/gpu.hpp"
#include "bench/lattice/philox_alone.hpp"
#include "heatbath/error.hpp"

namespace heatbath::bench {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("CUDA: ") + cudaGetErrorString(status));
}

__global__ void plain_kernel(std::uint8_t* __restrict__ own, const std::uint8_t* __restrict__ other,
                             const std::uint32_t* __restrict__ thresholds, unsigned side,
                             unsigned colour, unsigned sweep) {
  const unsigned half = side / 2;
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const auto before = [](unsigned i, unsigned length) { return (i == 0 ? length : i) - 1; };
  const auto after = [](unsigned i, unsigned length) { return i + 1 == length ? 0 : i + 1; };
  const unsigned beside = (y + colour) % 2 == 0 ? before(x, half) : after(x, half);
  const int up = other[before(y, side) * half + x] + other[after(y, side) * half + x] +
                 other[y * half + x] + other[y * half + beside];
  own[y * half + x] = curand_Philox4x32_10({x, y, colour, sweep}, {1, 0}).x < thresholds[up];
}

/// A store that hardly ever happens, which the compiler must still be ready for.
__device__ void keep(std::uint32_t folded, std::uint32_t* sink) {
  if (folded == 1) *sink = folded;
}

__global__ void philox_kernel(Clock clock, std::uint32_t* sink) {
  keep(HB_LANES::fold_blocks(clock, blockIdx.x * blockDim.x + threadIdx.x), sink);
}

constexpr int kProbeThreads = 256;
constexpr int kLoadsAThread = 4;

__global__ void stream_kernel(const uint4* __restrict__ quads, std::uint32_t* sink) {
  const uint4* first = quads + std::size_t{blockIdx.x} * kProbeThreads * kLoadsAThread;
  std::uint32_t folded = 0;
  HB_UNROLL
  for (int i = 0; i < kLoadsAThread; ++i) {
    const uint4 quad = first[i * kProbeThreads + threadIdx.x];
    folded ^= quad.x ^ quad.y ^ quad.z ^ quad.w;
  }
  keep(folded, sink);
}

class GpuProbe final : public Probe {
 public:
  explicit GpuProbe(Backend& gpu) : blocks_(16 * gpu.tiles_to_fill()), sink_(gpu, 1) {}

  [[nodiscard]] std::size_t cache_bytes() const override {
    int device = 0;
    int bytes = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, device));
    return bytes;
  }

  double draw_blocks() override {
    philox_kernel<<<blocks_, kProbeThreads>>>({1, 1}, sink_.data());
    check(cudaGetLastError());
    return 1.0 * blocks_ * kProbeThreads * HB_LANES::kProbeTileBlocks;
  }

  void stream(std::span<const std::uint32_t> words) override {
    const auto blocks = words.size_bytes() / (sizeof(uint4) * kProbeThreads * kLoadsAThread);
    stream_kernel<<<blocks, kProbeThreads>>>(reinterpret_cast<const uint4*>(words.data()),
                                             sink_.data());
    check(cudaGetLastError());
  }

 private:
  int blocks_;
  Buffer<std::uint32_t> sink_;
};

}  // namespace

std::unique_ptr<Probe> make_gpu_probe(Backend& gpu) { return std::make_unique<GpuProbe>(gpu); }

PlainGpuIsing::PlainGpuIsing(Backend& gpu, int side, double beta)
    : side_(side),
      thresholds_(gpu, spin_thresholds(beta)),
      spins_(gpu, std::vector<std::uint8_t>(std::size_t{1} * side * side, 1)) {}

void PlainGpuIsing::sweep() {
  const dim3 threads(64, 4);
  const dim3 blocks(side_ / 2 / threads.x, side_ / threads.y);
  const auto spins_of = [&](std::size_t colour) {
    return spins_.data() + colour * side_ * side_ / 2;
  };
  for (const int colour : {0, 1}) {
    plain_kernel<<<blocks, threads>>>(spins_of(colour), spins_of(1 - colour), thresholds_.data(),
                                      side_, colour, sweeps_);
    check(cudaGetLastError());
  }
  ++sweeps_;
}

}  // namespace heatbath::bench
