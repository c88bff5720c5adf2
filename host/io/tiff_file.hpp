#pragma once

#include <tiffio.h>

#include <array>
#include <cstdint>
#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <string_view>

namespace heatbath::io {

/// A TIFF in memory, which libtiff reads in place or writes. It prints nothing.
class TiffFile {
 public:
  /// To read. Throws InputError unless the bytes start as a TIFF does.
  explicit TiffFile(std::string_view bytes);

  /// To write about so many bytes, at the most.
  explicit TiffFile(std::size_t expected_size);

  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  /// Closes a file that was written.
  std::string finish();

 private:
  void open(const char* mode);

  std::string written_;
  std::string_view bytes_;
  std::size_t at_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

struct TiffNumberType {
  std::string_view name;  ///< NumPy's.
  int format;
  int bits;
  int depth;  ///< OpenCV's. It has no "u4", whose upper half is therefore refused.
};

inline constexpr std::array<TiffNumberType, 8> kTiffNumberTypes{{
    {"u1", SAMPLEFORMAT_UINT, 8, CV_8U},
    {"u2", SAMPLEFORMAT_UINT, 16, CV_16U},
    {"i1", SAMPLEFORMAT_INT, 8, CV_8S},
    {"i2", SAMPLEFORMAT_INT, 16, CV_16S},
    {"i4", SAMPLEFORMAT_INT, 32, CV_32S},
    {"u4", SAMPLEFORMAT_UINT, 32, CV_32S},
    {"f4", SAMPLEFORMAT_IEEEFP, 32, CV_32F},
    {"f8", SAMPLEFORMAT_IEEEFP, 64, CV_64F},
}};

}  // namespace heatbath::io
