#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace heatbath {

/// Threads that help the caller through a list of tiles. There is no barrier: the caller waits only
/// for tiles that have been taken, never for a thread to turn up. OpenMP's barriers, by contrast,
/// made small pictures 70 times slower on a machine that was busy with other work.
///
/// Each thread starts on the same part of the list every time, which its cache may still hold, and
/// then helps with the others.
class ThreadPool {
 public:
  /// Works the tiles in [first, last) on thread number `thread`. It must not throw.
  using Task = std::function<void(int first, int last, int thread)>;

  /// The caller counts as thread 0.
  explicit ThreadPool(int threads) : shares_(threads) {}

  void run(int tiles, const Task& task);

 private:
  struct alignas(64) Share {
    std::atomic<int> untaken = 0;
    int end = 0;
  };

  void help(const std::stop_token& stop, int thread);
  void take_tiles(int thread);

  std::vector<Share> shares_;
  const Task* task_ = nullptr;
  std::atomic<unsigned> runs_ = 0;
  alignas(64) std::atomic<int> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<std::jthread> helpers_;  ///< Started as needed. Last, so that they stop first.
};

}  // namespace heatbath
