#pragma once

#include <vector>

#include "host/denoise/noise_floor.hpp"

namespace heatbath {

/// Fine texture, and anything that a lens has blurred, can have the spectrum of correlated noise.
/// This is whether the detail in luma's flattest blocks does something that such noise does not.
/// `powers` are luma's and any chroma's. One sign is enough, since noise that is left in costs far
/// less than structure that is erased.
bool is_floor_of_scene(const BlockSpectra& spectra, const Bands& bands,
                       const std::vector<Power>& powers, const PhotoRange& range,
                       bool is_compressed);

}  // namespace heatbath
