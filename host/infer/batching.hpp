#pragma once

#include <optional>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// Cuts the items of stages into batches. The cuts fix the order of some sums and the dealing of
/// random numbers, so they depend on the model alone.
class Batching {
 public:
  /// Items that must stay together. The work is about their number of loads.
  struct Lump {
    int items;
    double work;
  };

  /// Returns how many of the lumps each of the stage's batches has.
  std::vector<int> add_stage(const std::vector<Lump>& lumps);

  [[nodiscard]] int batches() const { return static_cast<int>(batch_starts_.size()) - 1; }

 private:
  friend class Launcher;

  std::vector<int> stage_starts_{0};
  std::vector<int> batch_starts_{0};
};

/// Batches on a back end.
class Launcher {
 public:
  Launcher(Backend& backend, const Batching& batching);

  [[nodiscard]] int batches() const { return stage_starts_.back(); }

  /// One launch for all the stages or, where the groups alone cannot fill the device, one for each.
  [[nodiscard]] std::vector<OnBatches> launches(const Replicas& replicas) const;

 private:
  int tiles_to_fill_;
  std::vector<int> stage_starts_;
  Buffer<int> stages_;
  Buffer<int> batches_;
};

/// A buffer whose size may change from one use to the next. Its contents are then lost.
template <class T>
class Resizable {
 public:
  T* of_size(Backend& backend, std::size_t size) {
    if (!buffer_ || size != size_) {
      backend.wait();
      buffer_.emplace(backend, size_ = size);
    }
    return buffer_->data();
  }

  /// Of the last size.
  [[nodiscard]] Buffer<T>& buffer() { return *buffer_; }

 private:
  std::optional<Buffer<T>> buffer_;
  std::size_t size_ = 0;
};

}  // namespace heatbath
