#pragma once

#include "heatbath/denoise.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Adds what the chains cannot see to the uncertainty of a view's channels, if the result has one:
/// the noise of outliers, which they leave as they are, and whatever a gap hides that is larger
/// than the prior's windows.
void add_unsampled_uncertainty(const PhotoView& view, const PhotoSurvey& survey, Denoised& result);

}  // namespace heatbath
