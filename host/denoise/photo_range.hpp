#pragma once

#include <algorithm>
#include <cmath>

#include "host/denoise/photo_view.hpp"
#include "host/model/picture.hpp"
#include "kernels/jobs/noise.hpp"

namespace heatbath {

/// The share of the noise's variance that is left when a share of the values is clipped: a third,
/// if that is half of them.
inline double variance_kept(double clipped) { return std::max(1 - 1.33 * clipped, 0.15); }

/// The part of their depth that a photograph's values use, in its own units.
struct PhotoRange {
  explicit PhotoRange(const PhotoView& view);

  /// What stands for 0 to 255. Eight bits span what a screen shows, unless they are all dim counts;
  /// deeper pictures may use any part of their range.
  Levels usual{};

  /// Where the values were cut off; infinite if they were not.
  float lowest = -kInfinity;
  float highest = kInfinity;
  float rounding;  ///< How far a value may have been moved to make it whole.

  [[nodiscard]] bool is_clipped(float value) const { return value <= lowest || value >= highest; }

  /// The prior's widest scale does not reach much more than half the usual range beyond it.
  [[nodiscard]] float within_reach(float value) const {
    const double half = (usual.white - usual.black) / 2;
    return static_cast<float>(std::clamp<double>(value, usual.black - half, usual.white + half));
  }

  /// Bands of brightness are even in its square root, as the noise of counting photons is.
  [[nodiscard]] int band_of(double value) const {
    const double share =
        std::clamp((value - usual.black) / (usual.white - usual.black), 0.0, 0.999);
    return static_cast<int>(NoiseModel::kMaxBands * std::sqrt(share));
  }
  [[nodiscard]] double middle_of(int band) const {
    const double root = (band + 0.5) / NoiseModel::kMaxBands;
    return std::lerp(usual.black, usual.white, root * root);
  }
};

}  // namespace heatbath
