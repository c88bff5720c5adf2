// libtiff's own streams cannot read back what they wrote, which a second page needs.

#include "tiff_file.hpp"

#include <algorithm>
#include <cstdio>
#include <new>
#include <utility>

#include "heatbath/error.hpp"
#include "raster.hpp"

namespace heatbath::io {

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
  open("r");
  if (!tiff_) throw_damaged();
}

TiffFile::TiffFile(std::size_t expected_size) {
  constexpr std::size_t kSafeForShortOffsets = 4'000'000'000;
  written_.reserve(expected_size);
  open(expected_size < kSafeForShortOffsets ? "w" : "w8");
  if (!tiff_) throw Error("libtiff could not start a file");
}

std::string TiffFile::finish() {
  tiff_.reset();
  return std::move(written_);
}

void TiffFile::open(const char* mode) {
  const auto read = [](thandle_t handle, void* into, tmsize_t size) -> tmsize_t {
    auto& file = *static_cast<TiffFile*>(handle);
    const std::size_t count =
        file.bytes_.copy(static_cast<char*>(into), size, std::min(file.at_, file.bytes_.size()));
    file.at_ += count;
    return static_cast<tmsize_t>(count);
  };
  const auto write = [](thandle_t handle, void* data, tmsize_t size) -> tmsize_t {
    auto& file = *static_cast<TiffFile*>(handle);
    try {
      file.written_.resize(std::max(file.written_.size(), file.at_ + size));
    } catch (const std::bad_alloc&) {
      return -1;
    }
    std::copy_n(static_cast<const char*>(data), size, &file.written_[file.at_]);
    file.bytes_ = file.written_;
    file.at_ += size;
    return size;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int origin) -> toff_t {
    auto& file = *static_cast<TiffFile*>(handle);
    file.at_ = offset + (origin == SEEK_SET   ? 0
                         : origin == SEEK_CUR ? file.at_
                                              : file.bytes_.size());
    return file.at_;
  };
  const auto size = [](thandle_t handle) -> toff_t {
    return static_cast<TiffFile*>(handle)->bytes_.size();
  };
  const auto map = [](thandle_t handle, void** start, toff_t* length) {
    const std::string_view bytes = static_cast<TiffFile*>(handle)->bytes_;
    *start = const_cast<char*>(bytes.data());  // libtiff only reads a map.
    *length = bytes.size();
    return 1;
  };
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  tiff_.reset(TIFFClientOpen(
      "", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, map,
      [](thandle_t, void*, toff_t) {}));
}

}  // namespace heatbath::io
