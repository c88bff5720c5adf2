#pragma once

#include <cstdint>
#include <vector>

#include "host/denoise/photo_parts.hpp"
#include "host/denoise/photo_range.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {

/// What the chains found in a part, in the field's units.
struct PartPosterior {
  PhotoGrid grid;  ///< Of one chain, for the arrays.
  std::vector<float> mean;
  std::vector<float> variance;
  std::vector<std::vector<float>> draws;
  std::vector<std::uint32_t> tags;

  struct Noise {
    PerBand sigmas{};  ///< Of the whitened residuals.
    double correlation = 0;
    double impulse_rate = 0;

    /// Of the residuals as they are.
    [[nodiscard]] double marginal_sigma(int band) const {
      return sigmas[band] / (1 - correlation * correlation);
    }
  };
  std::vector<Noise> noise;  ///< For each channel of the data.

  /// The field's channels, in one of the arrays.
  [[nodiscard]] Colour colour_at(const std::vector<float>& planes,
                                 const PhotoPart::Place& place) const {
    const float* luma = &planes[place.in(grid, 0)];
    if (grid.channels == 1) return {*luma, 0, 0};
    return {*luma, luma[grid.channel_offset(1)], luma[grid.channel_offset(2)]};
  }

  [[nodiscard]] int band_at(const PhotoPart::Place& place, int channel) const {
    return static_cast<int>(tags[place.in(grid, channel)] % NoiseModel::kMaxBands);
  }
};

}  // namespace heatbath
