#pragma once

#include <array>
#include <optional>
#include <vector>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"
#include "host/model/opponents.hpp"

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

/// What is measured of a coefficient: the product of two mixes of its channels.
struct Power {
  Colour first;
  Colour second;
};

/// A sample of a photograph's blocks, in whose flattest the noise stands alone.
class BlockSpectra {
 public:
  static constexpr int kSide = 8;
  using Samples = std::array<float, std::size_t{kSide} * kSide>;
  static constexpr int kWideSide = 2 * kSide;
  using WideSamples = std::array<float, std::size_t{kWideSide} * kWideSide>;
  using Coefficients = std::vector<int>;  ///< Each is kSide * v + u.

  BlockSpectra(const PhotoView& view, const PhotoRange& range);

  [[nodiscard]] int blocks() const { return static_cast<int>(means_.size()); }
  [[nodiscard]] int channels() const { return channels_; }

  [[nodiscard]] bool is_of_icon() const { return is_of_icon_; }

  /// Of the blocks' values, those that are neither missing nor suspect.
  [[nodiscard]] double share_seen() const { return seen_ / std::max(blocks(), 1); }

  /// Whether the blocks are 8 x 8 and have next to no gaps.
  [[nodiscard]] bool are_whole() const {
    return width_ == kSide && height_ == kSide && share_seen() > 0.99;
  }

  /// In the picture's units.
  [[nodiscard]] const Colour& mean(int block) const { return means_[block]; }

  /// Whether over a twentieth of some channel's values are.
  [[nodiscard]] bool is_clipped(int block) const { return are_clipped_[block]; }

  /// All of a ring, or its half 0 or 1, which are interleaved.
  [[nodiscard]] Coefficients coefficients(Frequencies ring, std::optional<int> half = {}) const;

  /// The sum of a power over some coefficients, with amplitudes out of 255.
  [[nodiscard]] float energy(int block, const Coefficients& some, const Power& power) const;

  /// The same for the square of one channel.
  [[nodiscard]] float energy(int block, const Coefficients& some, int channel) const;

  /// The values of a mix of the channels in a whole block, less their mean and out of 255.
  [[nodiscard]] Samples deviations(int block, const Colour& mix) const;

  /// The same for the four blocks' worth that lie round a block, unless some cannot be read.
  [[nodiscard]] std::optional<WideSamples> surroundings(int block, const Colour& mix) const;

 private:
  void add_block(int left, int top);

  const PhotoView& view_;
  const PhotoRange& range_;
  int channels_;
  int width_;  ///< Of a block, which is less than kSide in a thin picture.
  int height_;
  bool is_of_icon_;
  double seen_ = 0;
  std::vector<std::array<int, 2>> corners_;  ///< The left and the top.
  std::vector<Colour> means_;
  std::vector<bool> are_clipped_;
  std::vector<Samples> spectra_;  ///< By block, then channel.
};

}  // namespace heatbath
