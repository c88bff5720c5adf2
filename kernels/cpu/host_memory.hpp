#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>

#include "kernels/backend.hpp"

namespace heatbath {

class HostMemory final : public Memory {
 public:
  explicit HostMemory(std::size_t bytes) : bytes_(new (kAlignment) std::byte[bytes]) {
    // Only a hint: huge pages are quicker to get and to stream through.
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    void* first = bytes_.get();
    if (std::size_t rest = bytes; std::align(kHugePage, kHugePage, first, rest) != nullptr) {
      madvise(first, rest - rest % kHugePage, MADV_HUGEPAGE);
    }
    std::fill_n(bytes_.get(), bytes, std::byte{});
  }

  std::byte* data() override { return bytes_.get(); }
  void write(std::size_t offset, std::span<const std::byte> from) override {
    std::ranges::copy(from, bytes_.get() + offset);
  }
  void read(std::size_t offset, std::span<std::byte> to) const override {
    std::copy_n(bytes_.get() + offset, to.size(), to.begin());
  }

 private:
  static constexpr std::align_val_t kAlignment{128};
  struct Free {
    void operator()(std::byte* bytes) const { operator delete[](bytes, kAlignment); }
  };

  std::unique_ptr<std::byte, Free> bytes_;
};

}  // namespace heatbath
