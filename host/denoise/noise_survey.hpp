#pragma once

#include <vector>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The kind of noise that a photograph's flattest blocks show, and a first guess of its amounts.
struct NoiseSurvey {
  struct Channel {
    /// Out of 255, for each band of brightness or one for all. If the noise is correlated, these
    /// are of the whitened residuals.
    std::vector<double> sigmas;
    double typical_sigma;
    double correlation = 0;
    PerBand measured{};  ///< White noise's, even where one stands for all or less is removed.
  };

  /// If so, the channels of a colour picture are the opponents; otherwise red, green and blue.
  bool is_correlated = false;
  bool is_a_cameras = false;  ///< Correlated, and the picture is as blurred as the noise.
  std::vector<Channel> channels;
};

NoiseSurvey survey_noise(const PhotoView& view, const PhotoRange& range);

}  // namespace heatbath
