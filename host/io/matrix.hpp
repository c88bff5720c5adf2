#pragma once

// Within host/io a picture is a cv::Mat of grey or red, green, blue, with any alpha last.

#include <opencv2/core.hpp>
#include <vector>

#include "heatbath/image.hpp"

namespace heatbath::io {

using Planes = std::vector<cv::Mat>;

Planes split(const cv::Mat& matrix);
cv::Mat merge(const Planes& planes);

inline bool has_alpha(const cv::Mat& matrix) { return matrix.channels() % 2 == 0; }

/// Converts between this order and that of OpenCV's codecs, in either direction.
cv::Mat swap_red_and_blue(const cv::Mat& matrix);

/// The picture as a viewer shows it, given its EXIF orientation.
cv::Mat upright(cv::Mat matrix, int orientation);

/// The value of white in a matrix of this type: 255, 65535 or, for floats, 1.
double full_scale(const cv::Mat& matrix);

/// The value of white. Floats state none, so theirs is judged from how high they reach.
double white_of(const Picture& picture);

/// A float matrix over the picture's own memory, to be read and not written.
cv::Mat view(const Picture& picture);

/// Grey from colour or colour from grey, without alpha.
cv::Mat with_channels(const cv::Mat& matrix, int channels);

/// Types other than 8 and 16 bits unsigned become floats.
Image to_image(const cv::Mat& matrix);

}  // namespace heatbath::io
