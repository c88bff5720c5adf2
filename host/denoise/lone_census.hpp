#pragma once

#include <vector>

#include "host/denoise/lone_values.hpp"

namespace heatbath {

/// Counts lone values on calm ground and amid detail.
class LoneCensus {
 public:
  explicit LoneCensus(const PhotoView& view);

  void add(const std::vector<LoneValue>& values, const Levels& usual);

  /// As glints and fine points are.
  [[nodiscard]] bool are_nearly_all_amid_detail() const {
    return calm_ == 0 || 5 * calm_ < amid_detail_;
  }

  [[nodiscard]] bool are_too_few_to_tell() const { return calm_ < 3; }

  /// Whether over `most` times as many lie amid detail as the rate on calm ground and chance allow,
  /// as the strokes of small print do.
  [[nodiscard]] bool follow_detail(const LoneValues& lone, double most) const;

 private:
  [[nodiscard]] int tile_at(int x, int y) const { return y / side_ * columns_ + x / side_; }

  const PhotoView& view_;
  int side_;  ///< Of a tile.
  int columns_;
  int calm_ = 0;
  int amid_detail_ = 0;

  /// Counts in which a faint value weighs less, since a mistake costs less.
  std::vector<double> calm_weights_;  ///< By tile.
  double weight_amid_detail_ = 0;
};

}  // namespace heatbath
