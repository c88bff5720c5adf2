#include "host/denoise/lone_census.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 16;

/// Out of 255. A value that stands less far from its ground weighs as the square of that.
constexpr double kTellingGap = 64;

/// Of some of the values.
struct Ground {
  double calm = 1;
  double amid_detail = 0;

  [[nodiscard]] double odds() const { return amid_detail / calm; }
};

}  // namespace

LoneCensus::LoneCensus(const PhotoView& view)
    : view_(view),
      side_(32 * view.step_for(4 * kSampledPixels)),
      columns_((view.width() - 1) / side_ + 1),
      calm_weights_(tile_at(view.width() - 1, view.height() - 1) + 1) {}

void LoneCensus::add(const std::vector<LoneValue>& values, const Levels& usual) {
  for (const LoneValue& lone : values) {
    const double gap = (lone.value - lone.ground) / (kTellingGap * usual.unit());
    ++(lone.is_amid_detail ? amid_detail_ : calm_);
    (lone.is_amid_detail ? weight_amid_detail_ : calm_weights_[tile_at(lone.x, lone.y)]) +=
        std::min(gap * gap, 1.0);
  }
}

bool LoneCensus::follow_detail(const LoneValues& lone, double most) const {
  if (amid_detail_ == 0) return false;
  Ground whole;
  std::vector<Ground> tiles(calm_weights_.size());
  const auto count = [&](int x, int y, int channel, float /*value*/) {
    if (view_.is_held(x, y)) return;
    const auto kind = lone.is_amid_detail(x, y, channel) ? &Ground::amid_detail : &Ground::calm;
    ++(whole.*kind);
    ++(tiles[tile_at(x, y)].*kind);
  };
  view_.for_each_value(count, view_.step_for(kSampledPixels));

  // Impulses are one another's detail, so more lie amid it if they are thick in some tiles only.
  double calm = 0;
  double by_tiles = 0;
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    calm += calm_weights_[tile];
    by_tiles += calm_weights_[tile] * tiles[tile].odds();
  }
  const double odds = std::max(whole.odds(), by_tiles / std::max(calm, 1.0));
  const double expected = odds * (calm + 2 * std::sqrt(calm));
  return weight_amid_detail_ > most * (expected + std::sqrt(expected) + 1);
}

}  // namespace heatbath
