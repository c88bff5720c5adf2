#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// A buffer's values where the host can use them between launches: in place on a CPU, which saves
/// a large one's memory and page faults, and otherwise as a copy.
template <class T>
class OnHost {
 public:
  OnHost(Backend& backend, Buffer<T>& buffer, std::size_t size) : buffer_(buffer) {
    backend.wait();
    if (backend.is_gpu()) copy_ = buffer.read(0, size);
    values_ = {backend.is_gpu() ? copy_.data() : buffer.data(), size};
  }
  OnHost(const OnHost&) = delete;
  OnHost& operator=(const OnHost&) = delete;

  [[nodiscard]] std::span<T> values() const { return values_; }

  /// Call it after changing them.
  void write_back() {
    if (!copy_.empty()) buffer_.write(copy_);
  }

 private:
  Buffer<T>& buffer_;
  std::vector<T> copy_;
  std::span<T> values_;
};

/// A buffer of zeros that `fill(values)` has changed.
template <class T>
Buffer<T> filled_buffer(Backend& backend, std::size_t size, const auto& fill) {
  Buffer<T> buffer(backend, size);
  std::vector<T> staged(backend.is_gpu() ? size : 0);
  fill(std::span(backend.is_gpu() ? staged.data() : buffer.data(), size));
  if (backend.is_gpu()) buffer.write(staged);
  return buffer;
}

}  // namespace heatbath
