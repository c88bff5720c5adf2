#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "host/denoise/photo_view.hpp"
#include "host/model/picture.hpp"
#include "kernels/jobs/noise.hpp"

namespace heatbath {

using PerBand = std::array<double, NoiseModel::kMaxBands>;

/// Bands of brightness, from 0 to under 1, are even in its square root, as the noise of photons is.
inline int band_at(double brightness) {
  return static_cast<int>(NoiseModel::kMaxBands * std::sqrt(brightness));
}
inline double middle_brightness(int band) {
  const double root = (band + 0.5) / NoiseModel::kMaxBands;
  return root * root;
}

/// The share of the noise's variance that is left when a share of the values is clipped: a third,
/// if that is half of them, and a thirtieth at nine in ten.
inline double variance_kept(double clipped) {
  return std::max({1 - 1.33 * clipped, (1 - clipped) * std::sqrt(1 - clipped), 0.03});
}

/// The part of their depth that a photograph's values use, in its own units.
struct PhotoRange {
  PhotoRange(const PhotoView& view, float photon_size);

  /// Sets `usual` from the values that are neither held, suspect nor clipped.
  void fit_usual(const PhotoView& view);

  /// What stands for 0 to 255. Eight bits span what a screen shows, unless they are all dim counts;
  /// deeper pictures may use any part of their range.
  Levels usual{};

  /// Where the values were cut off; infinite if they were not.
  float lowest = -kInfinity;
  float highest = kInfinity;
  float rounding;  ///< How far a value may have been moved to make it whole.

  bool is_for_display = false;  ///< Eight bits, and not just dim counts.
  float photon;                 ///< What one adds, if they are seen singly; or 0.

  /// As with counts of a few photons times a gain. Neither end is then clipped, or an impulse.
  bool has_few_levels = false;

  /// If so, `lowest` is a count like any other.
  [[nodiscard]] bool counts_photons() const { return photon > 0; }

  [[nodiscard]] bool is_clipped(float value) const {
    return (value <= lowest && !counts_photons()) || value >= highest;
  }

  /// The prior's widest scale does not reach much more than half the usual range beyond it.
  [[nodiscard]] float within_reach(float value) const {
    const double half = (usual.white - usual.black) / 2;
    return static_cast<float>(std::clamp<double>(value, usual.black - half, usual.white + half));
  }

  /// From 0 at black to just under 1 at white.
  [[nodiscard]] double brightness_of(double value) const {
    return std::clamp((value - usual.black) / (usual.white - usual.black), 0.0, 0.999);
  }

  [[nodiscard]] int band_of(double value) const { return band_at(brightness_of(value)); }
  [[nodiscard]] double middle_of(int band) const {
    return std::lerp(usual.black, usual.white, middle_brightness(band));
  }
};

}  // namespace heatbath
