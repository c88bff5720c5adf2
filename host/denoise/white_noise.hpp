#pragma once

#include <vector>

#include "host/denoise/block_spectra.hpp"
#include "host/denoise/noise_survey.hpp"
#include "host/denoise/roughness.hpp"

namespace heatbath {

/// Fits white noise to each channel, given the roughness of each.
NoiseSurvey white_noise(const BlockSpectra& spectra, const PhotoRange& range,
                        const std::vector<Roughness>& roughness);

NoiseSurvey white_noise(const PhotoView& view, const PhotoRange& range);

}  // namespace heatbath
