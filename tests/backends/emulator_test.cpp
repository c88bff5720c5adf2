// Toy kernels, right and wrong, that show what the emulator catches.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <iterator>
#include <vector>

#include "tests/backends/emulator/builtins.hpp"

namespace heatbath::emulator {
namespace {

constexpr unsigned kThreads = 64;
using Floats = std::array<float, kThreads>;

template <class T>
T& scratch() {
  __shared__ T shared;
  return shared;
}

/// Thread 0 writes a number that every thread then reads.
Floats broadcast(Order order, bool with_barrier) {
  Floats seen{};
  Gpu(order).launch(1, kThreads, [&] {
    if (threadIdx.x == 0) scratch<float>() = 7;
    if (with_barrier) __syncthreads();
    seen[threadIdx.x] = scratch<float>();
  });
  return seen;
}

TEST(Emulator, GivesACorrectKernelOneResultInBothOrders) {
  Floats sevens{};
  sevens.fill(7);
  EXPECT_EQ(broadcast(Order::forward, true), sevens);
  EXPECT_EQ(broadcast(Order::reverse, true), sevens);
}

TEST(Emulator, ShowsAMissingBarrierInOneOfTheOrders) {
  EXPECT_EQ(broadcast(Order::forward, false), broadcast(Order::forward, true));
  EXPECT_NE(broadcast(Order::reverse, false), broadcast(Order::reverse, true));
}

TEST(Emulator, DoesNotLetAShuffleStandInForABarrier) {
  float seen = 0;
  Gpu(Order::forward).launch(1, kThreads, [&] {
    if (threadIdx.x == kThreads - 1) scratch<float>() = 7;
    __shfl_down_sync(0xFFFFFFFF, 0, 1);
    if (threadIdx.x == 0) seen = scratch<float>();
  });
  EXPECT_TRUE(std::isnan(seen));
}

TEST(Emulator, RunsBlocksInTheOrderAsked) {
  std::vector<unsigned> blocks;
  const auto note_block = [&] {
    if (threadIdx.x == 0) blocks.push_back(blockIdx.x);
  };
  Gpu(Order::forward).launch(3, kThreads, note_block);
  Gpu(Order::reverse).launch(3, kThreads, note_block);
  EXPECT_EQ(blocks, (std::vector<unsigned>{0, 1, 2, 2, 1, 0}));
}

TEST(Emulator, PoisonsSharedMemoryForEachBlock) {
  int poisoned = 0;
  Gpu(Order::forward).launch(3, kThreads, [&] {
    if (threadIdx.x == 0 && std::isnan(std::exchange(scratch<float>(), 0))) ++poisoned;
  });
  EXPECT_EQ(poisoned, 3);
}

TEST(Emulator, ShufflesWithinAWarpAndLeavesTheLastLanesTheirOwn) {
  std::array<std::uint64_t, kThreads> got{};
  Gpu(Order::reverse).launch(1, kThreads, [&] {
    got[threadIdx.x] = __shfl_down_sync(0xFFFFFFFF, threadIdx.x, 4);
  });
  for (unsigned i = 0; i < kThreads; ++i) EXPECT_EQ(got[i], i % 32 < 28 ? i + 4 : i);
}

TEST(Emulator, ReportsABarrierThatOneThreadMisses) {
  const auto kernel = [] {
    if (threadIdx.x != 40) __syncthreads();
  };
  EXPECT_THROW(Gpu(Order::forward).launch(1, kThreads, kernel), Divergence);
}

TEST(Emulator, ReportsAShuffleThatOneThreadMisses) {
  const auto kernel = [] {
    if (threadIdx.x != 40) __shfl_down_sync(0xFFFFFFFF, 0, 1);
    __syncthreads();
  };
  EXPECT_THROW(Gpu(Order::forward).launch(1, kThreads, kernel), Divergence);
}

TEST(EmulatorDeathTest, StopsAtAWritePastSharedMemory) {
  const auto kernel = [] { *std::next(scratch<Floats>().data(), threadIdx.x + 1) = 0; };
  EXPECT_DEATH(Gpu(Order::forward).launch(1, kThreads, kernel), "heap-buffer-overflow");
}

}  // namespace
}  // namespace heatbath::emulator
