#include "host/denoise/roughness.hpp"

#include <cmath>

#include "host/stats/selection.hpp"

namespace heatbath {

Roughness::Roughness(const PhotoView& view, const PhotoRange& range, int channel) {
  const auto add = [&](int x, int y, int right, int down) {
    if (x < right || y < down || x + right >= view.width() || y + down >= view.height()) return;
    const float value = view.at(x, y, channel);
    const float sides =
        view.at(x - right, y - down, channel) + view.at(x + right, y + down, channel);
    if (std::isnan(sides + value)) return;
    if (range.is_clipped(value) && sides == 2 * value) return;  // Any noise was cut off.
    axes_[down].push_back({static_cast<float>(std::abs(sides - 2 * value) / range.usual.unit()),
                           range.band_of((sides + value) / 3), range.is_clipped(value)});
  };
  const int step = view.step_for(1 << 14);
  for (int y = 0; y < view.height(); y += step) {
    for (int x = 0; x < view.width(); x += step) {
      if (view.is_held(x, y)) continue;
      add(x, y, 1, 0);
      add(x, y, 0, 1);
    }
  }
}

std::pair<double, double> Roughness::levels() const {
  PerBand ones;
  ones.fill(1);
  return relative_to(ones);
}

std::pair<double, double> Roughness::relative_to(const PerBand& sigmas) const {
  const auto level = [&](const std::vector<Difference>& differences) -> double {
    std::vector<float> sizes;
    double clipped = 0;
    for (const Difference& difference : differences) {
      if (sigmas[difference.band] == 0) continue;
      sizes.push_back(static_cast<float>(difference.size / sigmas[difference.band]));
      clipped += difference.is_clipped ? 1 : 0;
    }
    if (sizes.empty()) return HUGE_VAL;
    // A second difference multiplies white noise's variance by 6, and the median size of a standard
    // normal is 0.6745.
    const double gain = 6 * variance_kept(clipped / static_cast<double>(sizes.size()));
    // The median of a few is raised by its standard error, twice.
    const double chance = 1 + 2.3 / std::sqrt(sizes.size());
    return chance * select_median(sizes) / 0.6745 / std::sqrt(gain);
  };
  return std::minmax({level(axes_[0]), level(axes_[1])});
}

}  // namespace heatbath
