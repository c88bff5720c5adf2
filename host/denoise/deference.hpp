#pragma once

#include "host/denoise/part_posterior.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Draws a posterior back towards the data wherever the prior has taken more from them than noise
/// can explain, as in detail that is far stronger than any it was learned on, or in waves that go
/// on far beyond its windows.
void defer_to_data(const PhotoView& view, const PhotoSurvey& survey, const PhotoPart& part,
                   PartPosterior& posterior);

}  // namespace heatbath
