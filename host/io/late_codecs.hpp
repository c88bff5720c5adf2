#pragma once

// OpenCV's codecs bring over a hundred libraries with them, which take ten times as long to load as
// the rest of the program. Few runs need them, so they are loaded at their first use.

#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace heatbath::io {

struct LateCodecs {
  cv::Mat (*imdecode)(cv::InputArray bytes, int flags);
  bool (*imencode)(const std::string& extension, cv::InputArray samples, std::vector<uchar>& bytes,
                   const std::vector<int>& settings);
};

/// Throws Error if they are not installed.
const LateCodecs& late_codecs();

}  // namespace heatbath::io
