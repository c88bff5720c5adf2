#include "host/denoise/lone_values.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/ring.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr double kSampledPixels = 1 << 12;

}  // namespace

LoneValues::LoneValues(const PhotoView& view, const PhotoRange& range)
    : view_(view), reach_(range.within_reach(kInfinity)) {
  std::vector<float> spreads{0};
  view.for_each_value(
      [&](int x, int y, int channel, float /*value*/) {
        if (view.is_held(x, y)) return;
        const Ring ring = sorted(ring_round(view, x, y, channel));
        spreads.push_back(ring[5] - ring[2]);
      },
      view.step_for(kSampledPixels));
  // White noise spreads the middle of a ring over 0.95 sigma, and sparse counts not at all.
  const double sigma = select_median(spreads) / 0.95;
  least_gap_ = 2.565 * sigma + std::max(12 * range.usual.unit(), 4.0 * range.photon);
  calm_span_ = 5 * sigma + 4 * (range.rounding + range.photon);
}

std::vector<LoneValue> LoneValues::find(int trimmed, double times) const {
  std::vector<LoneValue> found;
  const auto least = static_cast<float>(times * least_gap_);
  const int sides = trimmed == 0 ? 2 : 1;
  const auto stands_out = [=](float left, float value, float right) {
    return static_cast<int>(std::abs(value - left) > least) +
               static_cast<int>(std::abs(value - right) > least) >=
           sides;
  };
  view_.sift_values(stands_out, [&](int x, int y, int channel, float value) {
    const auto beside = [&](int column) {
      return view_.at(mirrored(column, view_.width()), y, channel);
    };
    if (!stands_out(beside(x - 1), value, beside(x + 1)) || view_.is_suspect(x, y, channel)) return;
    if (!is_lone(x, y, channel, trimmed, times)) return;
    const Ring ring = sorted(ring_round(view_, x, y, channel));
    found.push_back({x, y, channel, value, (ring[3] + ring[4]) / 2, is_amid_detail(x, y, channel)});
  });
  return found;
}

bool LoneValues::is_amid_detail(int x, int y, int channel) const {
  const float value = view_.at(x, y, channel);
  const auto [least, greatest] = std::ranges::minmax(ring_round(view_, x, y, channel));
  return greatest - least > calm_span_ &&
         (value <= reach_ || 8 * (greatest - least) > value - least);
}

/// Where values are so thick that 2 are trimmed, a halo is more likely another of them.
bool LoneValues::is_lone(int x, int y, int channel, int trimmed, double times) const {
  const float value = view_.at(x, y, channel);
  Ring ring = ring_round(view_, x, y, channel);
  const auto is_near = [&](float other) { return std::abs(other - value) <= times * least_gap_; };
  if (std::ranges::count_if(ring, is_near) > trimmed) return false;
  ring = sorted(ring);
  return std::max(ring[trimmed] - value, value - ring[7 - trimmed]) >
             times * (least_gap_ + ring[5] - ring[2]) &&
         (trimmed > 1 || !has_halo(x, y, channel, {1, 0}) || !has_halo(x, y, channel, {0, 1}));
}

/// Whether a bright point lifts a neighbour along an axis above the pixel beyond. Wherever it
/// lies in its pixel, a Gaussian of 0.4 pixels lifts one by over 1 / 32 of its height.
bool LoneValues::has_halo(int x, int y, int channel, std::array<int, 2> axis) const {
  const auto at = [&](int steps) {
    return view_.at(std::clamp(x + steps * axis[0], 0, view_.width() - 1),
                    std::clamp(y + steps * axis[1], 0, view_.height() - 1), channel);
  };
  return std::ranges::any_of(std::array{-1, 1}, [&](int way) {
    const float ground = at(2 * way);
    const float height = at(0) - ground;
    return height > 0 && at(way) - ground > std::max<double>(height / 32, least_gap_ / 4);
  });
}

}  // namespace heatbath
