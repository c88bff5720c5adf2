#pragma once

#include <boost/context/fiber.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <typeindex>
#include <vector>

#include "kernels/cpu/host_memory.hpp"

namespace heatbath::emulator {

/// Of the blocks in a grid, the warps in a block and the threads in a warp. A read that races with
/// a write comes before it in one order and after it in the other.
enum class Order { forward, reverse };

/// A barrier or a shuffle that only some of its threads reached.
class Divergence : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Runs CUDA kernels on one CPU thread, a block at a time and a fiber for each thread. A thread
/// runs until it must wait for others, which is the schedule that is hardest on a missing barrier.
class Gpu {
 public:
  static constexpr unsigned kWarpSize = 32;

  explicit Gpu(Order order) : order_(order) {}
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  /// Calls `kernel` in every thread. `threads` is a multiple of the warp. Throws Divergence.
  void launch(unsigned blocks, unsigned threads, const std::function<void()>& kernel);

  // The rest is for the running kernel, which reaches it through builtins.hpp.

  static Gpu& running() { return *running_; }
  [[nodiscard]] unsigned block_index() const { return block_index_; }
  [[nodiscard]] unsigned thread_index() const { return thread_index_; }
  void sync_threads() { yield(State::at_barrier); }
  std::uint64_t shuffle_down(std::uint32_t mask, std::uint64_t value, unsigned distance);

  /// The block's own T, in an allocation of its own. It starts as ones, which floats read as NaN.
  template <class T>
  T& shared() {
    return *reinterpret_cast<T*>(shared_bytes(typeid(T), sizeof(T)));
  }

 private:
  enum class State { runnable, at_shuffle, at_barrier, returned };

  /// AddressSanitizer must be told of each change of stack.
  struct Stack {
    const void* bottom = nullptr;
    std::size_t size = 0;
  };

  struct Thread {
    std::unique_ptr<HostMemory> stack;
    boost::context::fiber fiber;
    State state = State::returned;
    std::uint64_t sent = 0;  ///< In a shuffle: what it offers, to whom it listens and what it gets.
    unsigned source_lane = 0;
    std::uint64_t received = 0;
  };

  [[nodiscard]] unsigned in_order(unsigned i, unsigned count) const {
    return order_ == Order::forward ? i : count - 1 - i;
  }

  Thread new_thread();
  void run_block(unsigned threads);
  void run_warp(unsigned first_thread);
  bool release(std::span<Thread> group, State waiting);
  void resume(unsigned thread_index);
  void yield(State state);
  std::byte* shared_bytes(std::type_index type, std::size_t size);

  static inline Gpu* running_ = nullptr;

  Order order_;
  std::vector<Thread> threads_;  ///< Kept from launch to launch, since stacks are slow to allocate.
  boost::context::fiber scheduler_;
  Stack scheduler_stack_;
  const std::function<void()>* kernel_ = nullptr;
  unsigned block_index_ = 0;
  unsigned thread_index_ = 0;
  std::map<std::type_index, std::unique_ptr<HostMemory>> shared_;
  const char* divergence_ = nullptr;
};

}  // namespace heatbath::emulator
