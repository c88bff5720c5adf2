#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace heatbath {

/// Processes that share one job, such as the ranks of MPI. Each makes the same call with the same
/// options, and all get the estimates. If one throws, its caller must end the others, which wait.
class ProcessGroup {
 public:
  /// A process's number from 0, and how many there are.
  struct Place {
    int rank = 0;
    int size = 1;
  };

  virtual ~ProcessGroup() = default;

  [[nodiscard]] virtual Place place() const = 0;

  /// Among those that share its CPUs and GPUs.
  [[nodiscard]] virtual Place place_on_machine() const = 0;

  /// Whether send() and receive() take a GPU's memory too.
  [[nodiscard]] virtual bool takes_gpu_memory() const = 0;

  /// Every process calls these, and gets the sums or the greatest over all.
  virtual void sum(std::span<std::int64_t> values) = 0;
  [[nodiscard]] virtual double greatest(double value) = 0;

  /// These start a message of under 2 GiB, and wait() ends all that were started. The messages
  /// from one process to another arrive in order.
  virtual void send(int to, std::span<const std::byte> bytes) = 0;
  virtual void receive(int from, std::span<std::byte> bytes) = 0;
  virtual void wait() = 0;

  [[nodiscard]] bool is_first() const { return place().rank == 0; }
  [[nodiscard]] bool has_several() const { return place().size > 1; }
};

}  // namespace heatbath
