#pragma once

#include <cstdint>
#include <vector>

#include "heatbath/picture.hpp"
#include "kernels/jobs/photo.hpp"

namespace heatbath {

/// Where a picture's values lie in a PhotoGrid, with a plane for each channel of each chain.
///
/// The prior is learned inside a fixed frame and misbehaves at a free edge. So the picture is set
/// in a margin: three pixels with no data, and round them the frame, which continues the picture.
class PhotoLayout {
 public:
  static constexpr int kMargin = 2 * clique::kReach;

  /// Turns picture units into the field's.
  struct Scale {
    double black;
    double unit;

    [[nodiscard]] float to_field(double value) const {
      return static_cast<float>((value - black) * (1 / unit));
    }
    [[nodiscard]] double to_picture(double value) const { return black + value * unit; }
  };

  /// Only the first `channels` of the picture are laid out.
  PhotoLayout(const Picture& picture, int channels, int chains);

  [[nodiscard]] const PhotoGrid& grid() const { return grid_; }
  [[nodiscard]] int channels() const { return channels_; }
  [[nodiscard]] int plane(int chain, int channel) const { return chain * channels_ + channel; }

  /// `x` and `y` may reach into the margin.
  [[nodiscard]] std::int64_t index(int plane, int x, int y) const {
    return transposed_ ? grid_.index(plane, x + kMargin, y + kMargin)
                       : grid_.index(plane, y + kMargin, x + kMargin);
  }

  /// The picture, with NaN in the margin.
  [[nodiscard]] std::vector<float> data(const Scale& scale) const;

  /// The picture, blurred. From the noisy picture itself a chain would take the noise for texture
  /// and need several times the warm-up.
  [[nodiscard]] std::vector<float> start(const Scale& scale) const;

 private:
  /// A grid filled with `value(channel, x, y)` for every chain, margin included.
  template <class Value>
  std::vector<float> filled(const Value& value) const;

  const Picture& picture_;
  int channels_;
  bool transposed_;  ///< A grid pads each row by a tile's width, so a narrow picture lies down.
  PhotoGrid grid_;
};

}  // namespace heatbath
