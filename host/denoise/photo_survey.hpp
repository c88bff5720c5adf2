#pragma once

#include <optional>
#include <vector>

#include "heatbath/picture.hpp"
#include "host/denoise/held_values.hpp"
#include "host/model/picture.hpp"

namespace heatbath {

/// What a quick look at a photograph settles before any sampling.
struct PhotoSurvey {
  PhotoSurvey(const Picture& picture, const Levels& stored, std::optional<double> sigma);

  HeldValues held;  ///< Flat areas, and values far outside the range of the rest.
  int channels;     ///< 1 for grey, even if it is stored as three equal channels.
  bool infer_noise;
  std::vector<double> sigmas;  ///< Where each channel's noise level starts, in the picture's units.
  double ceiling;              ///< The noise level is at most this multiple of where it starts.
  double black;                ///< The field's 0, in the picture's units.
  double unit;                 ///< The field's 1.
  double least;                ///< The field sees values beyond these as these.
  double greatest;
};

}  // namespace heatbath
