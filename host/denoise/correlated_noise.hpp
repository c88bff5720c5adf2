#pragma once

#include <vector>

#include "host/denoise/noise_floor.hpp"
#include "host/denoise/noise_survey.hpp"

namespace heatbath {

/// Fits the model of correlated noise to luma and any chroma, given the power of each.
NoiseSurvey correlated_noise(const Bands& bands, const std::vector<Power>& powers);

}  // namespace heatbath
