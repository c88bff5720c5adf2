#include "tests/backends/emulator/emulated_backend.hpp"

#include "heatbath/density.hpp"
#include "kernels/cpu/host_memory.hpp"
#include "kernels/updates/chains.hpp"
#include "kernels/updates/updates.hpp"
#include "tests/backends/emulator/builtins.hpp"

#include "kernels/cuda/chain_kernel.cuh"
#include "kernels/cuda/kernel.cuh"

namespace heatbath::emulator {
namespace {

class EmulatedBackend final : public Backend {
 public:
  explicit EmulatedBackend(Order order) : gpu_(order) {}

  [[nodiscard]] std::string device() const override { return "cuda"; }
  [[nodiscard]] std::string hardware() const override { return "emulator"; }
  [[nodiscard]] int tiles_to_fill() const override { return 3; }

  /// Exactly so many bytes, so that AddressSanitizer sees a step past either end.
  std::unique_ptr<Memory> allocate(std::size_t bytes) override {
    return std::make_unique<HostMemory>(bytes);
  }

  void launch(const Job& job, const ParameterChains& riders) override {
    HB_LANES::dispatch(job, riders, *this);
  }

  /// It is a large GPU and a small one by turns, so that a run of two sweeps tries both kernels.
  std::size_t room() {
    is_large_ = !is_large_;
    return is_large_ ? HB_LANES::LargeBlock::kRoom : HB_LANES::UsualBlock::kRoom;
  }

  void launch(auto kernel, HB_LANES::LaunchShape shape, const auto&... arguments) {
    gpu_.launch(shape.blocks, shape.threads, [&] { kernel(arguments...); });
  }

  /// Only the library's own models are compiled for the emulator.
  void launch(const ChainJob& job) override {
    gpu_.launch(job.steps.tiles(), HB_LANES::UsualBlock::kThreads, [&] {
      if (job.rules->scalar == scalar::step_chains<Classic>) {
        HB_LANES::chain_kernel(job.steps, *static_cast<const Classic*>(job.model));
      } else {
        HB_LANES::chain_kernel(job.steps, *static_cast<const Program*>(job.model));
      }
    });
  }

  void launch_beside(const ChainJob& job) override { launch(job); }

  void wait() override {}

 private:
  Gpu gpu_;
  bool is_large_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Order order) {
  return std::make_unique<EmulatedBackend>(order);
}

}  // namespace heatbath::emulator
