#pragma once

#include "heatbath/picture.hpp"
#include "host/model/picture.hpp"

namespace heatbath {

/// A quick estimate of one channel's noise level, in the picture's units, for the chains to start
/// from. Texture makes it read high. It is 0 if the picture has no 3 x 3 window left unclipped.
double guess_noise(const Picture& picture, int channel, const Levels& levels);

}  // namespace heatbath
