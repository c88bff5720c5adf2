#pragma once

#include "kernels/jobs/noise.hpp"
#include "kernels/lanes/math.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

/// One channel of a tile's data, as the noise model sees it.
class DataPlane {
 public:
  HB_INLINE DataPlane(const Observations& observations, const GridTile& tile, int channel)
      : all_(observations), pixels_(tile), tile_(tile.in_channel(channel)), channel_(channel) {}

  [[nodiscard]] HB_INLINE const GridTile& tile() const { return tile_; }
  [[nodiscard]] HB_INLINE Parameter& parameter(int slot) const {
    return all_.parameter(slot, tile_.plane());
  }
  [[nodiscard]] HB_INLINE Float datum(TileSite site) const {
    return load(tile_.at(all_.data, site));
  }
  [[nodiscard]] HB_INLINE Bits band(TileSite site) const {
    return load(tile_.at(all_.tags, site)) % NoiseModel::kMaxBands;
  }
  [[nodiscard]] HB_INLINE Mask is_impulse(TileSite site) const {
    return load(tile_.at(all_.tags, site)) >= NoiseModel::kImpulse;
  }

  [[nodiscard]] HB_INLINE Float log_sigma(TileSite site) const {
    auto value = splat<Float>(parameter(NoiseModel::kFirstBand).value);
    for (int other = 1; other < all_.model.bands; ++other) {
      value = as_int(band(site)) == other
                  ? splat<Float>(parameter(NoiseModel::kFirstBand + other).value)
                  : value;
    }
    return value;
  }

  /// 1 / sigma^2, or 0 where the datum says nothing.
  [[nodiscard]] HB_INLINE Float precision(TileSite site) const {
    return is_finite(datum(site)) && !is_impulse(site) ? exp(-2.0F * log_sigma(site)) : Float{};
  }

  /// The datum's mix of the pixels, but for a channel of theirs that is `left_out`.
  [[nodiscard]] HB_INLINE Float mixed(TileSite site, int left_out = -1) const {
    Float sum{};
    for (int k = 0; k < all_.grid.channels; ++k) {
      if (k == left_out) continue;
      sum =
          fma(all_.model.mix[channel_][k], load(pixels_.in_channel(k).at(all_.pixels, site)), sum);
    }
    return sum;
  }

  /// The datum less that mix, or 0 where there is no datum.
  [[nodiscard]] HB_INLINE Float residual(TileSite site, int left_out = -1) const {
    return is_finite(datum(site)) ? datum(site) - mixed(site, left_out) : Float{};
  }

 private:
  const Observations& all_;
  GridTile pixels_;
  GridTile tile_;
  int channel_;
};

}  // namespace heatbath::HB_LANES
