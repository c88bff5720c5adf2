#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "heatbath/denoise.hpp"
#include "host/denoise/photo_range.hpp"

namespace heatbath {

/// Anscombe's square root, which makes a sensor's noise the same at every brightness. It is also
/// close to a display's curve, under which the prior learned how the channels' detail goes
/// together.
class RootCurve {
 public:
  /// Empty unless the picture is deep, in colour, and has a variance that grows with brightness.
  static std::optional<RootCurve> for_linear_colour(const Picture& picture,
                                                    const std::vector<std::uint8_t>& mask);

  [[nodiscard]] Picture applied_to(const Picture& picture) const;

  /// Turns the result for `applied_to(original)` into one for the original.
  void undo(Denoised& result, const Picture& original) const;

 private:
  RootCurve(const PhotoRange& range, double offset);

  [[nodiscard]] float root_of(float value) const;
  [[nodiscard]] double value_of(double root) const;

  /// The derivative of value_of().
  [[nodiscard]] double slope_at(double root) const;

  void undo_picture(Picture& picture, const Picture& original, double noise_variance) const;
  void undo_noise(ChannelNoise& noise, double typical_slope) const;

  PhotoRange range_;

  /// The curve is sqrt(brightness + offset), where brightness is 0 at the usual black and 1 at
  /// white. Below black it goes on straight.
  double offset_;
  double knee_;  ///< The root at black.
  double span_;  ///< From black to white.
  double per_span_;
};

}  // namespace heatbath
