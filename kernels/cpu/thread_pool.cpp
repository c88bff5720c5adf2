#include "kernels/cpu/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace heatbath {

void ThreadPool::run(int tiles, const Task& task) {
  const auto threads = std::min<std::int64_t>(std::ssize(shares_), tiles);
  if (threads <= 1) return task(0, tiles, 0);
  for (auto thread = std::ssize(helpers_) + 1; thread < threads; ++thread) {
    helpers_.emplace_back(
        [this, thread](const std::stop_token& stop) { help(stop, static_cast<int>(thread)); });
  }
  task_ = &task;
  unfinished_.store(tiles, std::memory_order_relaxed);
  for (std::int64_t thread = 0; thread < threads; ++thread) {
    Share& share = shares_[thread];
    share.end = static_cast<int>((thread + 1) * tiles / threads);
    share.untaken.store(share.end - static_cast<int>(thread * tiles / threads),
                        std::memory_order_release);
  }
  ++runs_;
  if (sleepers_ > 0) {
    const std::scoped_lock lock(mutex_);
    wake_.notify_all();
  }
  take_tiles(0);
  while (unfinished_ > 0) std::this_thread::yield();
}

void ThreadPool::help(const std::stop_token& stop, int thread) {
  // Launches follow each other within microseconds, far sooner than a sleeping thread wakes.
  constexpr std::chrono::microseconds kStayAwake(200);
  while (!stop.stop_requested()) {
    const unsigned seen = runs_;
    take_tiles(thread);
    const auto bedtime = std::chrono::steady_clock::now() + kStayAwake;
    while (runs_ == seen && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
    if (runs_ != seen) continue;

    std::unique_lock lock(mutex_);
    ++sleepers_;
    wake_.wait(lock, stop, [&] { return runs_ != seen; });
    --sleepers_;
  }
}

void ThreadPool::take_tiles(int thread) {
  int done = 0;
  for (std::size_t next = 0; next < shares_.size(); ++next) {
    Share& share = shares_[(thread + next) % shares_.size()];
    // Parts shrink towards the end, so that the threads finish together.
    for (int left = share.untaken; left > 0;) {
      const int part = std::max(left / 3, 1);
      if (!share.untaken.compare_exchange_weak(left, left - part)) continue;
      // The task is read only now: holding tiles is what keeps run() from moving on.
      (*task_)(share.end - left, share.end - left + part, thread);
      done += part;
      left -= part;
    }
  }
  if (done > 0) unfinished_ -= done;
}

}  // namespace heatbath
