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
  /// A new buffer holds zeros and no launch uses it, so there is nothing to wait for or to fetch.
  OnHost(Backend& backend, Buffer<T>& buffer, std::size_t size, bool is_new = false)
      : buffer_(buffer),
        copy_(backend.is_gpu() ? size : 0),
        values_(copy_.empty() ? buffer.data() : copy_.data(), size) {
    if (is_new) return;
    backend.wait();
    if (!copy_.empty()) buffer.read_into(copy_);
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
  OnHost<T> on_host(backend, buffer, size, /*is_new=*/true);
  fill(on_host.values());
  on_host.write_back();
  return buffer;
}

}  // namespace heatbath
