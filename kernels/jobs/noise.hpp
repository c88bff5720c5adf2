#pragma once

// The noise on a photograph, and the jobs that stand between its data and its pixels.

#include <array>
#include <cstdint>

#include "kernels/jobs/parameters.hpp"
#include "kernels/jobs/photo.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// Row c says how much of each of the field's channels is in channel c of a picture.
using ChannelMix = std::array<std::array<float, 3>, 3>;
inline constexpr ChannelMix kUnmixed{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The kind of noise. Its amounts are Parameters, in the slots below, for each plane of data.
///
/// A datum is its mix of the pixels plus a residual r. White residuals are normal, with the level
/// of the datum's band of brightness. If they are correlated, it is r(x, y) - a r(x - 1, y) -
/// d r(x, y - 1) + a d r(x - 1, y - 1) that is so, with 0 for a residual that has no datum.
struct NoiseModel {
  static constexpr int kAcross = 0;  ///< a
  static constexpr int kDown = 1;    ///< d
  static constexpr int kImpulseOdds = 2;
  static constexpr int kFirstBand = 3;  ///< Log sigma
  static constexpr int kMaxBands = 8;
  static constexpr float kStatisticUnit = 0x1p-8F;

  /// A datum's tag is its band, plus this while it is taken for an impulse.
  static constexpr std::uint32_t kImpulse = kMaxBands;

  int bands = 1;
  bool is_correlated = false;  ///< If so, leave all the rest as it is.
  ChannelMix mix = kUnmixed;
  float black = -kInfinity;  ///< Data at or below `black` or at or above `white` are censored.
  float white = kInfinity;

  /// An impulse replaces a datum. It lands on black with this chance, and on white with as much,
  /// and has this density between them.
  float impulse_at_end = 0;
  float impulse_density = 0;

  [[nodiscard]] HB_SHARED_INLINE bool has_impulses() const {
    return impulse_at_end > 0 || impulse_density > 0;
  }
};

/// A field's data, with all that is needed to judge them.
struct Observations {
  PhotoGrid grid;
  NoiseModel model;
  const float* pixels;
  /// NaN where missing, and infinite where the pixel is known and stays as it is. The frame's must
  /// be missing if the noise is correlated, and are otherwise ignored. A censored value is redrawn
  /// beyond its bound.
  float* data;
  std::uint32_t* tags;
  Parameter* parameters;  ///< [slot][plane]

  [[nodiscard]] HB_SHARED_INLINE Parameter& parameter(int slot, int plane) const {
    return parameters[slot * grid.planes() + plane];
  }
};

/// Works out the evidence for one channel of the pixels, given the others.
struct WeighData {
  static constexpr const char* kName = "evidence";
  using Tiles = Tiling<8>;

  Observations observations;
  int channel;
  Evidence evidence;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return Tiles{}.tiles(observations.grid);
  }
};

/// Redraws the censored data and which data are impulses, and informs some of the parameters.
struct DrawNoise {
  static constexpr const char* kName = "noise";
  using Tiles = Tiling<32>;

  enum class Informs : std::uint32_t { nothing, levels, across, down };

  Observations observations;
  Informs informs;  ///< The levels include the odds of an impulse.
  Clock clock;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return Tiles{}.tiles(observations.grid);
  }
};

}  // namespace heatbath
