#pragma once

#include <span>
#include <vector>

#include "heatbath/picture.hpp"
#include "host/model/photo_field.hpp"

namespace heatbath {

/// Training examples, one a plane of a PhotoGrid.
struct CropBatch {
  std::vector<float> clean;
  std::vector<float> noisy;
  std::vector<PhotoField::Noise> noise;
};

/// Cuts random crops from clean pictures and adds noise to them.
class Crops {
 public:
  static constexpr int kWidth = PhotoField::kOneTileWidth;
  static constexpr int kHeight = PhotoField::kOneTileHeight;

  /// Throws InputError for a picture that is bad or too small.
  explicit Crops(std::span<const Picture> pictures);

  [[nodiscard]] CropBatch draw(const PhotoGrid& grid, const Clock& clock) const;

 private:
  std::vector<Picture> sources_;  ///< Grey, from 0 to 255, at full and at half size.
};

}  // namespace heatbath
