#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

namespace heatbath::io {

/// Discards standard error while it lives. OpenCV prints there, and has no hook for the handlers
/// of the codecs under it, which print there too.
class MutedStderr {
 public:
  MutedStderr() {
    if (saved_ < 0) return;
    std::fflush(stderr);
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null, STDERR_FILENO);
    close(null);
  }

  ~MutedStderr() {
    if (saved_ < 0) return;
    std::fflush(stderr);
    dup2(saved_, STDERR_FILENO);
    close(saved_);
  }

  MutedStderr(const MutedStderr&) = delete;
  MutedStderr& operator=(const MutedStderr&) = delete;

 private:
  // Two that overlapped could leave the muted descriptor in place for good.
  static inline std::mutex mutex_;
  std::scoped_lock<std::mutex> lock_{mutex_};
  int saved_ = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
};

}  // namespace heatbath::io
