#pragma once

#include "host/denoise/photo_parts.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"
#include "host/model/photo_field.hpp"

namespace heatbath {

/// Lays a part of a picture out as the data of a field, and sets the pixels near them.
PhotoStart start_of(const PhotoView& view, const PhotoSurvey& survey, const PhotoPart& part,
                    int chains);

}  // namespace heatbath
