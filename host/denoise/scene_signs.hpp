#pragma once

#include "host/denoise/noise_floor.hpp"

namespace heatbath {

/// Fine texture, and anything that a lens has blurred, can have the spectrum of correlated noise.
/// This is whether the detail in luma's flattest blocks does something that such noise does not.
/// One sign is enough, since noise that is left in costs far less than structure that is erased.
bool is_floor_of_scene(const BlockSpectra& spectra, const Bands& bands, const Power& luma,
                       const PhotoRange& range);

}  // namespace heatbath
