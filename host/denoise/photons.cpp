#include "host/denoise/photons.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <utility>
#include <vector>

#include "host/denoise/ring.hpp"
#include "host/model/picture.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr double kSampledValues = 1 << 15;

/// A value among its neighbours.
struct Spot {
  float value;
  float ground;     ///< The lower median of its ring.
  float spread;     ///< Of the middle of its ring: 0.95 sigma for white noise.
  float beside;     ///< The greatest of the four next to it.
  float roughness;  ///< The size of the second difference along both axes: sigma for white noise.
};
using Spots = std::vector<Spot>;

float median_of(std::vector<float> values) { return static_cast<float>(select_median(values)); }

float median_of(const Spots& spots, float Spot::*part) {
  std::vector<float> values(spots.size());
  std::ranges::transform(spots, values.begin(), [&](const Spot& spot) { return spot.*part; });
  return median_of(std::move(values));
}

Spots spots_of(const PhotoView& view) {
  Spots spots;
  const auto add = [&](int x, int y, int channel, float value) {
    const Ring ring = ring_round(view, x, y, channel);
    const Ring ranked = sorted(ring);
    const float sides = ring[1] + ring[3] + ring[4] + ring[6];
    const float corners = ring[0] + ring[2] + ring[5] + ring[7];
    spots.push_back({value, ranked[3], ranked[5] - ranked[2],
                     std::max({ring[1], ring[3], ring[4], ring[6]}),
                     std::abs(4 * value - 2 * sides + corners) / 6});
  };
  view.for_each_value(add, view.step_for(kSampledValues / view.channels()));
  return spots;
}

/// Photons of a size g give a variance of at least g * brightness wherever they fall, while dots
/// and hot pixels leave the bright parts smooth. With no bright parts, there must be too many for
/// either: over 3% of the dark values.
bool is_shot_noise(const Spots& spots, float dark, float size, double share) {
  constexpr std::size_t kLeastToTell = 24;
  const float greatest = std::ranges::max(spots, {}, &Spot::value).value;
  std::vector<float> ratios;
  for (const Spot& spot : spots) {
    if (spot.ground - dark < 0.9F * size || spot.ground == greatest) continue;
    ratios.push_back(spot.roughness / std::sqrt(size) / std::sqrt(spot.ground - dark));
  }
  // The median size of a standard normal is 0.67.
  return ratios.size() < kLeastToTell ? share > 0.03 : median_of(ratios) > 0.35;
}

/// Few photons are much smaller than the usual one, while noise that was clipped is about as thick
/// just above the dark as it is further up.
bool has_gap_above(const Spots& spots, float dark, float size, bool is_whole) {
  const float width = is_whole ? std::ceil(size / 4) : size / 4;
  const auto count_up_to = [&](float top) {
    return std::ranges::count_if(spots, [&](const Spot& spot) {
      return spot.value - dark > top - width && spot.value - dark <= top;
    });
  };
  return 5 * count_up_to(width) < 2 * count_up_to(size);
}

/// From a counter or a photomultiplier, in which no photon reads exactly the least value.
Photons on_least_value(const Spots& spots, bool is_whole) {
  const auto [least, greatest] = std::ranges::minmax(spots, {}, &Spot::value);
  double surrounded = 0;
  std::vector<float> heights;
  for (const Spot& spot : spots) {
    if (spot.beside > least.value) continue;
    ++surrounded;
    if (spot.value > least.value) heights.push_back(spot.value - least.value);
  }
  const auto count = static_cast<double>(heights.size());
  const double least_count = 8 + 0.005 * surrounded;
  if (count < least_count) return {};
  const float size = median_of(heights);
  // Counts need no more proof than ones that far outnumber the rest.
  if (2 * static_cast<double>(std::ranges::count(heights, 1.0F)) - count >= least_count) {
    return {least.value, is_shot_noise(spots, least.value, size, 1) ? size : 0};
  }
  // Some pixel has three photons, but salt is as bright as anything.
  if (2.5F * size > greatest.value - least.value) return {};
  // Unlike dots, they also fall two to a pixel, at half their share squared. A quarter will do.
  const double share = count / surrounded;
  const auto is_double = [&](float height) { return std::abs(height - 2 * size) <= size / 2; };
  if (static_cast<double>(std::ranges::count_if(heights, is_double)) < count * share / 8) return {};
  if (!is_shot_noise(spots, least.value, size, share)) return {};
  if (!has_gap_above(spots, least.value, size, is_whole)) return {least.value, 0};
  // Where they are thick, most lone values are two photons.
  const float lowest = std::ranges::min(heights);
  return {least.value, select_quantile(heights, 0.25) == lowest ? lowest : size};
}

/// From an electron-multiplying sensor, whose photons have exponential sizes and stand far above
/// its read noise. This gives their mean, or 0.
float size_over_read_noise(const Spots& spots) {
  const float dark = median_of(spots, &Spot::ground);
  Spots darker;
  std::ranges::copy_if(spots, std::back_inserter(darker),
                       [&](const Spot& spot) { return spot.ground <= dark; });
  const float least_height = 4 * median_of(darker, &Spot::spread);
  // Noise that was clipped has no dips either.
  const float room_below = dark - std::ranges::min(spots, {}, &Spot::value).value;
  if (least_height == 0 || room_below < least_height / 4) return 0;

  double dips = 0;
  std::vector<float> excesses;
  for (const Spot& spot : darker) {
    const float height = spot.value - spot.ground;
    dips += height < -least_height ? 1 : 0;
    // A lens would have spread a point of the scene.
    if (height > least_height && 2 * (spot.beside - spot.ground) < height) {
      excesses.push_back(height - least_height);
    }
  }
  const auto count = static_cast<double>(excesses.size());
  const double share = count / static_cast<double>(darker.size());
  if (count < 16 + 5 * dips || share < 0.002) return 0;
  // The ninth decile is 3.3 times the median of an exponential, and 1.8 times that of a uniform.
  const float median = median_of(excesses);
  if (select_quantile(excesses, 0.9) < 2.3F * median) return 0;
  const float mean = median / std::numbers::ln2_v<float>;
  if (mean < least_height / 2) return 0;  // Under two sigmas, it is just a tail of the noise.
  // With those under the least height, whose odds e^t - 1 are at least t + t^2 / 2.
  const double t = std::min(least_height / mean, 2.0F);
  const double all = share * (1 + t + t * t / 2);
  return is_shot_noise(spots, dark, mean, all) ? mean : 0;
}

}  // namespace

Photons find_photons(const PhotoView& view) {
  if (std::min(view.width(), view.height()) < 3) return {};
  const Spots spots = spots_of(view);
  if (spots.empty()) return {};
  Photons photons = on_least_value(spots, view.picture().depth != Depth::float32);
  if (photons.size == 0) photons.size = size_over_read_noise(spots);
  return photons;
}

}  // namespace heatbath
