#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/jobs/chains.hpp"
#include "kernels/jobs/jobs.hpp"

namespace heatbath {

/// Memory that a back end's kernels can use. It starts as zeros and is aligned to 128 bytes.
class Memory {
 public:
  virtual ~Memory() = default;
  [[nodiscard]] virtual std::byte* data() = 0;

  /// Both wait for the launches so far.
  virtual void write(std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void read(std::size_t offset, std::span<std::byte> to) const = 0;
};

/// Somewhere to run jobs. Launches take effect in order, and every back end gives the same bytes.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual std::string device() const = 0;
  [[nodiscard]] virtual std::string hardware() const = 0;
  [[nodiscard]] bool is_gpu() const { return device() == "cuda"; }

  /// About how many tiles keep it busy.
  [[nodiscard]] virtual int tiles_to_fill() const = 0;

  [[nodiscard]] virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;

  /// Works every tile of `job` and, at the same time, of `riders`.
  virtual void launch(const Job& job, const ParameterChains& riders) = 0;

  virtual void launch(const ChainJob& job) = 0;

  /// Lets chains run in the other warps of the launches that follow, which must not touch their
  /// memory. They come after earlier such chains, and nothing may read them before a wait().
  virtual void launch_beside(const ChainJob& job) = 0;

  /// Returns when every launch has ended.
  virtual void wait() = 0;
};

/// An array in a back end's memory.
template <class T>
class Buffer {
 public:
  Buffer(Backend& backend, std::size_t size)
      : memory_(backend.allocate(size * sizeof(T))), size_(size) {}
  Buffer(Backend& backend, std::span<const T> values) : Buffer(backend, values.size()) {
    write(values);
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_->data()); }
  void write(std::span<const T> values, std::size_t first = 0) {
    memory_->write(first * sizeof(T), std::as_bytes(values));
  }
  [[nodiscard]] std::vector<T> read() const { return read(0, size_); }
  [[nodiscard]] std::vector<T> read(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    read_into(values, first);
    return values;
  }
  void read_into(std::span<T> values, std::size_t first = 0) const {
    memory_->read(first * sizeof(T), std::as_writable_bytes(values));
  }

 private:
  std::unique_ptr<Memory> memory_;
  std::size_t size_;
};

}  // namespace heatbath
