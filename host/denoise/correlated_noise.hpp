#pragma once

#include <vector>

#include "host/denoise/noise_floor.hpp"
#include "host/denoise/noise_survey.hpp"

namespace heatbath {

/// Fits the model of correlated noise to luma and any chroma, given the power of each. A soft
/// picture is as blurred as its noise.
NoiseSurvey correlated_noise(const Bands& bands, const std::vector<Power>& powers, bool is_soft);

}  // namespace heatbath
