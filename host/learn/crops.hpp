#pragma once

#include <span>
#include <vector>

#include "heatbath/picture.hpp"
#include "host/model/photo_field.hpp"

namespace heatbath {

/// Cuts random crops from clean pictures and adds noise to them.
class Crops {
 public:
  static constexpr int kWidth = PhotoField::kOneTileWidth;
  static constexpr int kHeight = PhotoField::kOneTileHeight;

  /// Throws InputError for a picture that is bad or too small.
  explicit Crops(std::span<const Picture> pictures);

  /// A crop for each chain of the grid. The pixels are clean, and the data noisy.
  [[nodiscard]] PhotoStart draw(const PhotoGrid& grid, const Clock& clock) const;

 private:
  void draw_crop(const PhotoGrid& grid, const Clock& clock, int chain, PhotoStart& batch) const;

  /// Luma and any chroma, from 0 to 255: each picture as it is, halved, and sharpened.
  std::vector<Picture> sources_;
};

}  // namespace heatbath
