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
class ThreadPool {
 public:
  /// Works the tiles in [first, last) on thread number `thread`. It must not throw.
  using Task = std::function<void(int first, int last, int thread)>;

  /// The caller counts as thread 0.
  explicit ThreadPool(int threads) : threads_(threads) {}

  void run(int tiles, const Task& task);

 private:
  void help(const std::stop_token& stop, int thread);
  void take_tiles(int thread);

  int threads_;
  const Task* task_ = nullptr;
  int tiles_ = 0;
  std::atomic<int> untaken_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<std::jthread> helpers_;  ///< Started as needed. Last, so that they stop first.
};

}  // namespace heatbath
