#include "host/denoise/jpeg_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace heatbath {
namespace {

constexpr int kPeriod = 8;

/// Along one axis. Square roots of the differences keep edges from ruling the sums.
bool has_seams(const PhotoView& view, int right, int down) {
  std::array<double, kPeriod> sums{};
  double count = 0;
  const int channel = view.channels() / 2;  // Green is most of luma.
  const int step = view.step_for(1 << 13);
  const auto step_along = [&](int way) { return way == 0 ? step : std::max(step, kPeriod); };
  for (int y = 0; y + kPeriod * down < view.height(); y += step_along(down)) {
    for (int x = 0; x + kPeriod * right < view.width(); x += step_along(right), ++count) {
      for (int i = 0; i < kPeriod; ++i) {
        const int u = x + i * right;
        const int v = y + i * down;
        const float difference = view.at(u + right, v + down, channel) - view.at(u, v, channel);
        if (!std::isnan(difference)) {
          sums[(u * right + v * down) % kPeriod] += std::sqrt(std::abs(difference));
        }
      }
    }
  }
  std::ranges::sort(sums);
  // A root's standard deviation is about half its mean, so this is three standard errors.
  return sums.back() > (1.02 + 1.5 / std::sqrt(count)) * sums[kPeriod / 2];
}

}  // namespace

bool has_jpeg_grid(const PhotoView& view) { return has_seams(view, 1, 0) && has_seams(view, 0, 1); }

}  // namespace heatbath
