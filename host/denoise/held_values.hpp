#pragma once

#include <cstdint>
#include <vector>

#include "heatbath/picture.hpp"

namespace heatbath {

/// The values of a photograph that the noise has plainly not touched. They are held as they are,
/// and say nothing about the noise level elsewhere.
class HeldValues {
 public:
  /// Holds every 4 x 4 window of one value: borders, blown highlights, a drawing's background.
  explicit HeldValues(const Picture& picture);

  void hold(std::int64_t index);
  [[nodiscard]] bool holds(std::int64_t index) const { return !mask_.empty() && mask_[index] != 0; }

  /// 1 where held, laid out as the picture is. Empty if nothing is.
  [[nodiscard]] const std::vector<float>& mask() const { return mask_; }

  /// How many values of a channel are not held.
  [[nodiscard]] std::int64_t free_values(int channel) const { return free_values_[channel]; }

  /// Whether the picture's detail is mostly set among flat areas, as in a screenshot or a plot.
  /// Noise would have left none, so such a picture is clean.
  [[nodiscard]] bool is_drawing() const;

 private:
  void hold_flat_windows(int left, int row, int channel);

  const Picture& picture_;
  std::vector<float> mask_;
  std::vector<std::int64_t> free_values_;
};

}  // namespace heatbath
