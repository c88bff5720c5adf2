#include "kernels/cpu/thread_pool.hpp"

#include <algorithm>
#include <chrono>

namespace heatbath {

void ThreadPool::run(int tiles, const Task& task) {
  for (auto thread = std::ssize(helpers_) + 1; thread < std::min(threads_, tiles); ++thread) {
    helpers_.emplace_back(
        [this, thread](const std::stop_token& stop) { help(stop, static_cast<int>(thread)); });
  }
  task_ = &task;
  tiles_ = tiles;
  unfinished_ = tiles;
  untaken_ = tiles;
  if (sleepers_ > 0) {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
  }
  take_tiles(0);
  while (unfinished_ > 0) std::this_thread::yield();
}

void ThreadPool::help(const std::stop_token& stop, int thread) {
  // Launches follow each other within microseconds, far sooner than a sleeping thread wakes.
  constexpr std::chrono::microseconds kStayAwake(200);
  while (!stop.stop_requested()) {
    take_tiles(thread);
    const auto bedtime = std::chrono::steady_clock::now() + kStayAwake;
    while (untaken_ == 0 && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
    if (untaken_ > 0) continue;

    std::unique_lock lock(mutex_);
    ++sleepers_;
    wake_.wait(lock, stop, [&] { return untaken_ > 0; });
    --sleepers_;
  }
}

void ThreadPool::take_tiles(int thread) {
  // Shares shrink towards the end, so that the threads finish together.
  for (int left = untaken_; left > 0;) {
    const int share = std::max(left / (2 * threads_), 1);
    if (!untaken_.compare_exchange_weak(left, left - share)) continue;
    // The task is read only now: holding tiles is what keeps run() from moving on.
    (*task_)(tiles_ - left, tiles_ - left + share, thread);
    unfinished_ -= share;
    left = untaken_;
  }
}

}  // namespace heatbath
