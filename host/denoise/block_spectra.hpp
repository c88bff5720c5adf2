#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Rings of frequencies u + v in the cosine transform of an 8 x 8 block.
struct Frequencies {
  int first;
  int last;
};
inline constexpr Frequencies kLow{2, 3};
inline constexpr Frequencies kMiddle{4, 6};
inline constexpr Frequencies kHigh{8, 14};
inline constexpr Frequencies kDetail{kLow.first, kMiddle.last};

/// A sample of a photograph's blocks, in whose flattest the noise stands alone.
class BlockSpectra {
 public:
  static constexpr int kSide = 8;

  using Colour = std::array<float, 3>;

  /// The power of one coefficient, given its amplitude in each channel.
  using Power = std::function<double(const Colour&)>;

  struct Block {
    Colour mean{};
    std::array<Colour, std::size_t{kSide} * kSide> coefficients{};
    std::array<double, 2> detail{};  ///< The energy of each half of kDetail.
  };
  using Blocks = std::vector<const Block*>;

  BlockSpectra(const PhotoView& view, const PhotoRange& range);

  /// Those whose `brightness(mean)` is in a band.
  [[nodiscard]] std::array<Blocks, NoiseModel::kMaxBands> in_bands(const Power& brightness) const;

  /// The root mean power of some frequencies, out of 255, over the blocks that are ranked between
  /// two shares from the flattest. Each half of the coefficients is ranked by the other half, so
  /// that on pure noise the choice leaves no bias. It is 0 if there is nothing to measure.
  [[nodiscard]] double amplitude(Blocks blocks, Frequencies ring, const Power& power,
                                 double from_share, double to_share) const;

 private:
  void add_block(const PhotoView& view, int left, int top);
  [[nodiscard]] bool is_in(Frequencies ring, int half, int coefficient) const;

  const PhotoRange& range_;
  int width_;  ///< Of a block, which is less than kSide in a thin picture.
  int height_;
  std::vector<Block> blocks_;
};

}  // namespace heatbath
