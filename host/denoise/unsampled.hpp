#pragma once

#include <cstdint>

#include "heatbath/denoise.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Adds what the chains cannot see to the uncertainty and the samples of a view's channels: the
/// noise of outliers, which they leave as they are, and whatever a gap hides that is larger than
/// the prior's windows.
void add_unsampled_spread(const PhotoView& view, const PhotoSurvey& survey, std::uint64_t seed,
                          Denoised& result);

}  // namespace heatbath
