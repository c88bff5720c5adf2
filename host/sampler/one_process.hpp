#pragma once

#include "heatbath/process_group.hpp"

namespace heatbath {

/// The group of a job that is not shared. It has no state, and nobody to send to.
inline ProcessGroup& one_process() {
  class OneProcess final : public ProcessGroup {
   public:
    [[nodiscard]] Place place() const override { return {}; }
    [[nodiscard]] Place place_on_machine() const override { return {}; }
    [[nodiscard]] bool takes_gpu_memory() const override { return false; }
    void sum(std::span<std::int64_t> /*values*/) override {}
    [[nodiscard]] double greatest(double value) override { return value; }
    void send(int /*to*/, std::span<const std::byte> /*bytes*/) override {}
    void receive(int /*from*/, std::span<std::byte> /*bytes*/) override {}
    void wait() override {}
  };
  static OneProcess alone;
  return alone;
}

}  // namespace heatbath
