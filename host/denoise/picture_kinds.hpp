#pragma once

#include "heatbath/picture.hpp"

namespace heatbath {

/// Whether the picture has three channels that are equal throughout.
bool is_grey_in_colour(const Picture& picture);

Picture first_channel(const Picture& picture);

/// Makes three equal channels of a picture's one.
void repeat_as_colour(Picture& grey);

/// Whether the picture is regions of a few distinct 8-bit colours, strewn with stray pixels. Grey
/// never is: counts of photons in the dark look just like that.
bool is_noisy_label_map(const Picture& picture);

}  // namespace heatbath
