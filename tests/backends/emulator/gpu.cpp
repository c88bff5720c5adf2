#include "tests/backends/emulator/gpu.hpp"

#include <fmt/core.h>
#include <sanitizer/common_interface_defs.h>

#include <algorithm>
#include <utility>

namespace heatbath::emulator {
namespace {

using boost::context::fiber;

constexpr std::size_t kStackBytes = std::size_t{256} << 10;
constexpr std::uint32_t kWholeWarp = 0xFFFFFFFF;

/// Lends a fiber a stack whose bounds we know.
struct LentStack {
  std::byte* bottom;

  [[nodiscard]] boost::context::stack_context allocate() const {
    return {.size = kStackBytes, .sp = bottom + kStackBytes};
  }
  static void deallocate(boost::context::stack_context& /*stack*/) {}
};

}  // namespace

Gpu::~Gpu() {
  kernel_ = nullptr;
  for (unsigned i = 0; i < threads_.size(); ++i) resume(i);
}

void Gpu::launch(unsigned blocks, unsigned threads, const std::function<void()>& kernel) {
  while (threads_.size() < threads) threads_.push_back(new_thread());
  running_ = this;
  kernel_ = &kernel;
  for (unsigned i = 0; i < blocks; ++i) {
    block_index_ = in_order(i, blocks);
    run_block(threads);
    if (const char* place = std::exchange(divergence_, nullptr)) {
      throw Divergence(fmt::format("not all threads of block {} reached {}", block_index_, place));
    }
  }
}

std::uint64_t Gpu::shuffle_down(std::uint32_t mask, std::uint64_t value, unsigned distance) {
  if (mask != kWholeWarp) divergence_ = "a shuffle: only whole warps are emulated";
  Thread& thread = threads_[thread_index_];
  const unsigned lane = thread_index_ % kWarpSize;
  thread.sent = value;
  thread.source_lane = lane + distance < kWarpSize ? lane + distance : lane;
  yield(State::at_shuffle);
  return thread.received;
}

/// Its fiber runs the kernel once for each block, and ends when there is no kernel.
Gpu::Thread Gpu::new_thread() {
  Thread thread;
  thread.stack = std::make_unique<HostMemory>(kStackBytes);
  thread.fiber = fiber(std::allocator_arg, LentStack{thread.stack->data()}, [this](fiber&& caller) {
    __sanitizer_finish_switch_fiber(nullptr, &scheduler_stack_.bottom, &scheduler_stack_.size);
    scheduler_ = std::move(caller);
    while (kernel_ != nullptr) {
      (*kernel_)();
      yield(State::returned);
    }
    __sanitizer_start_switch_fiber(nullptr, scheduler_stack_.bottom, scheduler_stack_.size);
    return std::move(scheduler_);
  });
  return thread;
}

void Gpu::run_block(unsigned threads) {
  const std::span block(threads_.data(), threads);
  for (Thread& thread : block) thread.state = State::runnable;
  shared_.clear();
  const unsigned warps = threads / kWarpSize;
  do {
    for (unsigned i = 0; i < warps; ++i) run_warp(in_order(i, warps) * kWarpSize);
  } while (release(block, State::at_barrier));
}

/// A shuffle holds up only its own warp, so it cannot stand in for a barrier.
void Gpu::run_warp(unsigned first_thread) {
  const std::span warp(&threads_[first_thread], kWarpSize);
  do {
    for (unsigned i = 0; i < kWarpSize; ++i) {
      const unsigned lane = in_order(i, kWarpSize);
      if (warp[lane].state == State::runnable) resume(first_thread + lane);
    }
    for (Thread& thread : warp) thread.received = warp[thread.source_lane].sent;
  } while (release(warp, State::at_shuffle));
}

/// Lets the waiting threads go on, and says whether there were any. It does so after a divergence
/// too, so that the block ends and no fiber is left in the middle of a kernel.
bool Gpu::release(std::span<Thread> group, State waiting) {
  std::size_t released = 0;
  for (Thread& thread : group) {
    if (thread.state != waiting) continue;
    thread.state = State::runnable;
    ++released;
  }
  if (released != 0 && released != group.size()) {
    divergence_ = waiting == State::at_barrier ? "a barrier" : "a shuffle";
  }
  return released != 0;
}

void Gpu::resume(unsigned thread_index) {
  thread_index_ = thread_index;
  Thread& thread = threads_[thread_index];
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(&frames, thread.stack->data(), kStackBytes);
  thread.fiber = std::move(thread.fiber).resume();
  __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

void Gpu::yield(State state) {
  threads_[thread_index_].state = state;
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(&frames, scheduler_stack_.bottom, scheduler_stack_.size);
  scheduler_ = std::move(scheduler_).resume();
  __sanitizer_finish_switch_fiber(frames, nullptr, nullptr);
}

std::byte* Gpu::shared_bytes(std::type_index type, std::size_t size) {
  std::unique_ptr<HostMemory>& memory = shared_[type];
  if (!memory) {
    memory = std::make_unique<HostMemory>(size);
    std::fill_n(memory->data(), size, std::byte{0xFF});
  }
  return memory->data();
}

}  // namespace heatbath::emulator
