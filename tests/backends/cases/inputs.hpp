#pragma once

// Made-up inputs of any size. They come from integer arithmetic, so every machine makes the same.

#include <cstdint>
#include <vector>

#include "heatbath/graph.hpp"
#include "heatbath/picture.hpp"
#include "host/model/photo_field.hpp"
#include "kernels/jobs/spins.hpp"

namespace heatbath::cases {

inline constexpr std::uint64_t kSeed = 0x0123456789ABCDEF;  ///< Both words of the key matter.
inline constexpr double kSigma = 20;                        ///< About that of the noise.

/// Ramps and edges under noise, in 8 bits. A few values in a hundred are clipped at each end.
Picture noisy_photo(int width, int height, int channels = 1);

/// Black and white patches, with one pixel in ten flipped.
Picture noisy_drawing(int width, int height);

/// A field that is ready to sweep, with a noisy photo in each plane and one datum in 11 missing.
PhotoField started_field(Backend& backend, const PhotoGrid& grid,
                         const PhotoField::Settings& settings);

/// A noisy drawing at one bit a site.
std::vector<std::uint32_t> noisy_spins(const SpinGrid& grid);

/// Random pairs of spins, with couplings from -1/2 to 1/2. A pair that comes twice is one edge.
FactorGraph sparse_spins(int spins, int degree);

}  // namespace heatbath::cases
