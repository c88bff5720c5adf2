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

/// Runs of rows so short that a copy of one costs no memory to speak of.
std::vector<cv::Range> bands_of(cv::Size size);

/// The value of white in a matrix of this type: 255, 65535 or, for floats, 1.
double full_scale(const cv::Mat& matrix);

/// The value of white, or of opaque. Floats state none, so theirs is judged from their reach.
double white_of(const std::vector<float>& values, Depth depth);
inline double white_of(const Picture& picture) { return white_of(picture.values, picture.depth); }

/// The values that become black and white in a format of whole numbers with so many bits.
struct ShownRange {
  double black;
  double white;
};

/// From 0 to white_of(), unless fewer bits would then come out clipped or nearly black.
ShownRange shown_range(const Picture& picture, int bits);

// Float matrices over the picture's own memory.
cv::Mat view(const Picture& picture);
cv::Mat alpha_view(const Image& image);

/// Grey from colour or colour from grey, without alpha.
cv::Mat with_channels(const cv::Mat& matrix, int channels);

}  // namespace heatbath::io
