#include "host/denoise/unsampled.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/sheet.hpp"

namespace heatbath {
namespace {

/// The variance of what a sheet's gaps hide. Each halving loses an octave of detail, and where a
/// gap outlasts it that octave is unknown; it is taken to be as strong as it is round the gap. An
/// octave counts 1.5 times, and 1.4 times more for each halving, since those two give 90% bands
/// their coverage in holes of 8 to 40 pixels.
// NOLINTNEXTLINE(misc-no-recursion): once for each halving
Sheet hidden_variance(const Sheet& sheet) {
  Sheet hidden(sheet.width, sheet.height);
  if (!sheet.has_gaps() || sheet.values.size() == 1) return hidden;
  const Sheet half = sheet.halved();
  Sheet quarter = half.halved();
  quarter.fill_gaps(0);
  Sheet energy = half;
  energy.for_each([&](int x, int y, float& value) {
    const float detail = value - quarter.doubled_at(x, y);
    value = detail * detail;
  });
  energy = energy.halved();
  energy.fill_gaps(0);
  Sheet coarser = hidden_variance(half);
  coarser.for_each(
      [&](int x, int y, float& value) { value = 1.5F * energy.doubled_at(x, y) + 1.4F * value; });
  hidden.for_each([&](int x, int y, float& value) {
    if (std::isnan(sheet.at(x, y))) value = coarser.doubled_at(x, y);
  });
  return hidden;
}

/// The chains account for gaps of a pixel or two, so this starts at half the size.
void widen_gaps(const PhotoView& view, const PhotoSurvey& survey, int channel, Denoised& result) {
  Sheet half((view.width() + 1) / 2, (view.height() + 1) / 2);
  half.for_each([&](int x, int y, float& mean) {
    mean = mean_round(2 * x, 2 * y, 1, 1, view.width(), view.height(), [&](int u, int v) {
      if (std::isnan(view.at(u, v, channel))) return NAN;
      return survey.to_field(
          survey.range.within_reach(result.mean.values[view.index(u, v, channel)]));
    });
  });
  if (!half.has_gaps()) return;
  const Sheet hidden = hidden_variance(half);
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < view.width(); ++x) {
      if (!std::isnan(view.at(x, y, channel))) continue;
      float& spread = result.uncertainty.values[view.index(x, y, channel)];
      const double sampled = spread / survey.unit;
      spread =
          static_cast<float>(survey.unit * std::sqrt(sampled * sampled + hidden.doubled_at(x, y)));
    }
  }
}

}  // namespace

void add_unsampled_uncertainty(const PhotoView& view, const PhotoSurvey& survey, Denoised& result) {
  if (result.uncertainty.values.empty()) return;
  for (const auto& [x, y] : survey.outliers) {
    for (int c = 0; c < view.channels(); ++c) {
      result.uncertainty.values[view.index(x, y, c)] =
          static_cast<float>(survey.sigma_of_outlier(c, view.at(x, y, c)));
    }
  }
  if (!view.has_gaps()) return;
  for (int c = 0; c < view.channels(); ++c) widen_gaps(view, survey, c, result);
}

}  // namespace heatbath
