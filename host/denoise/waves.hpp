#pragma once

// What the waves round some blocks say of the noise there. Unlike a block's own cosines, they tell
// the two slants apart, and a strong one does not leak into the rest.

#include <span>

#include "host/denoise/block_spectra.hpp"

namespace heatbath {

/// The variance of white noise, out of 255, that the quietest frequencies round most of the blocks
/// allow in a mix of the channels; infinite if there is nothing to measure. A weave, fringes or a
/// lattice can fill the finest frequencies, but between their few waves lies the noise alone.
double variance_between_waves(const BlockSpectra& spectra, std::span<const int> blocks,
                              const Colour& mix);

/// How far the middle frequencies round the blocks run one way, which may differ from block to
/// block. A single wave gives 1, and noise 0.23 by chance.
double directedness(const BlockSpectra& spectra, std::span<const int> blocks, const Colour& mix);

}  // namespace heatbath
