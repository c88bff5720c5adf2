#include "host/denoise/roughness.hpp"

#include <cmath>
#include <limits>
#include <vector>

namespace heatbath {
namespace {

double roughness(const PhotoView& view, const PhotoRange& range, int channel, int right, int down) {
  std::vector<float> differences;
  double clipped = 0;
  const auto add = [&](int x, int y, int its_channel, float value) {
    if (its_channel != channel || x < right || y < down || x + right >= view.width() ||
        y + down >= view.height() || view.is_held(x, y)) {
      return;
    }
    const float difference =
        view.at(x - right, y - down, channel) - 2 * value + view.at(x + right, y + down, channel);
    if (std::isnan(difference)) return;
    differences.push_back(std::abs(difference));
    clipped += range.is_clipped(value) ? 1 : 0;
  };
  view.for_each_value(add, view.step_for(1 << 14));
  if (differences.empty()) return std::numeric_limits<double>::infinity();

  // A second difference multiplies white noise's variance by 6, and the median size of a standard
  // normal is 0.6745.
  const double gain = 6 * variance_kept(clipped / static_cast<double>(differences.size()));
  return quantile(differences, 0.5) / 0.6745 / std::sqrt(gain) / range.usual.unit();
}

}  // namespace

Roughness::Roughness(const PhotoView& view, const PhotoRange& range, int channel)
    : across(roughness(view, range, channel, 1, 0)), down(roughness(view, range, channel, 0, 1)) {}

}  // namespace heatbath
