#include "tests/backends/emulator/emulated_backend.hpp"

#include "kernels/cpu/host_memory.hpp"
#include "kernels/updates/updates.hpp"
#include "tests/backends/emulator/builtins.hpp"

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
    HB_LANES::dispatch(job, riders,
                       [this](auto kernel, unsigned blocks, unsigned threads, auto... arguments) {
                         gpu_.launch(blocks, threads, [&] { kernel(arguments...); });
                       });
  }

  void wait() override {}

 private:
  Gpu gpu_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Order order) {
  return std::make_unique<EmulatedBackend>(order);
}

}  // namespace heatbath::emulator
