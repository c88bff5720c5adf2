#pragma once

// TIFF goes through libtiff itself. OpenCV multiplies colours by alpha, takes a cut-off or
// multi-page file for one whole picture, and writes alpha without saying that it is alpha.

#include <opencv2/core.hpp>
#include <string>
#include <string_view>

namespace heatbath::io {

/// Throws InputError unless the bytes are one whole picture.
cv::Mat decode_tiff(std::string_view bytes);

/// Lossless, for 8 bits, 16 bits and floats.
std::string encode_tiff(const cv::Mat& matrix);

}  // namespace heatbath::io
