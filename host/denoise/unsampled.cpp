#include "host/denoise/unsampled.hpp"

#include <algorithm>
#include <cmath>

#include "host/denoise/sheet.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

/// An octave's variance counts so many times, and so many times more for each halving, since those
/// two give 90% bands their coverage in holes of 8 to 40 pixels.
constexpr float kFirstOctave = 1.5F;
constexpr float kNextOctave = 1.4F;

/// The share of independent values' variance that is left when they are interpolated: 4 / 9, and
/// less towards a gap's rim.
constexpr float kInterpolated = 0.28F;

/// Standard normals for one sample. They take the last sweeps' numbers, which no chain reaches.
struct Normals {
  [[nodiscard]] float operator()(std::uint32_t layer, std::int64_t site) const {
    return scalar::normals(scalar::Random({seed, ~layer}, Stream::pixel_noise, sample, site)())[0];
  }

  std::uint64_t seed;
  std::uint32_t sample;
};

/// What a sheet's gaps hide. Each halving loses an octave of detail, and where a gap outlasts it
/// that octave is unknown; it is taken to be as strong as it is round the gap. At each site of a
/// halving, `add(octave, site, variance, coarser)` joins its octave to those below.
template <class Add>
// NOLINTNEXTLINE(misc-no-recursion): once for each halving
Sheet hidden_in(const Sheet& sheet, const Add& add, std::uint32_t octave = 1) {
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
  Sheet coarser = hidden_in(half, add, octave + 1);
  coarser.for_each([&](int x, int y, float& value) {
    value = add(octave, y * coarser.width + x, kFirstOctave * energy.doubled_at(x, y), value);
  });
  hidden.for_each([&](int x, int y, float& value) {
    if (std::isnan(sheet.at(x, y))) value = coarser.doubled_at(x, y);
  });
  return hidden;
}

/// One channel of a view's result.
class Widener {
 public:
  Widener(const PhotoView& view, const PhotoSurvey& survey, int channel, const Picture& mean)
      : view_(view),
        survey_(survey),
        channel_(channel),
        half_(view.has_gaps() ? halved(mean) : Sheet(0, 0)) {}

  void widen(Picture& uncertainty) const {
    for (const auto& [x, y] : survey_.outliers) at(uncertainty, x, y) = sigma_of_outlier(x, y);
    const Sheet hidden = hidden_in(half_, [](std::uint32_t, int, float variance, float coarser) {
      return variance + kNextOctave * coarser;
    });
    for_each_gap([&](int x, int y) {
      const double sampled = at(uncertainty, x, y) / survey_.unit;
      at(uncertainty, x, y) =
          static_cast<float>(survey_.unit * std::sqrt(sampled * sampled + hidden.doubled_at(x, y)));
    });
  }

  /// The channels share their normals in a gap, since what it hides differs mostly in brightness.
  void scatter(Picture& sample, const Normals& normals) const {
    const auto move = [&](int x, int y, double step) {
      at(sample, x, y) = std::clamp(static_cast<float>(at(sample, x, y) + step),
                                    survey_.range.lowest, survey_.range.highest);
    };
    for (const auto& [x, y] : survey_.outliers) {
      move(x, y, sigma_of_outlier(x, y) * normals(0, view_.index(x, y, channel_)));
    }
    const Sheet hidden =
        hidden_in(half_, [&](std::uint32_t octave, int site, float variance, float coarser) {
          return std::sqrt(variance / kInterpolated) * normals(octave, site) +
                 std::sqrt(kNextOctave) * coarser;
        });
    for_each_gap([&](int x, int y) { move(x, y, survey_.unit * hidden.doubled_at(x, y)); });
  }

 private:
  /// The chains account for gaps of a pixel or two, so the octaves start at half the size.
  [[nodiscard]] Sheet halved(const Picture& mean) const {
    Sheet half((view_.width() + 1) / 2, (view_.height() + 1) / 2);
    half.for_each([&](int x, int y, float& value) {
      value = mean_round(2 * x, 2 * y, 1, 1, view_.width(), view_.height(), [&](int u, int v) {
        if (std::isnan(view_.at(u, v, channel_))) return NAN;
        return survey_.to_field(
            survey_.range.within_reach(mean.values[view_.index(u, v, channel_)]));
      });
    });
    return half;
  }

  template <class Visit>
  void for_each_gap(const Visit& visit) const {
    if (!half_.has_gaps()) return;
    for (int y = 0; y < view_.height(); ++y) {
      for (int x = 0; x < view_.width(); ++x) {
        if (std::isnan(view_.at(x, y, channel_)) && !view_.is_outside(x, y)) visit(x, y);
      }
    }
  }

  [[nodiscard]] float& at(Picture& picture, int x, int y) const {
    return picture.values[view_.index(x, y, channel_)];
  }

  [[nodiscard]] float sigma_of_outlier(int x, int y) const {
    return static_cast<float>(survey_.sigma_of_outlier(channel_, view_.at(x, y, channel_)));
  }

  const PhotoView& view_;
  const PhotoSurvey& survey_;
  int channel_;
  Sheet half_;  ///< Of the mean, with the gaps left in; empty if the view has none.
};

}  // namespace

void add_unsampled_spread(const PhotoView& view, const PhotoSurvey& survey, std::uint64_t seed,
                          Denoised& result) {
  if (result.uncertainty.values.empty() && result.samples.empty()) return;
  for (int c = 0; c < view.channels(); ++c) {
    const Widener widener(view, survey, c, result.mean);
    if (!result.uncertainty.values.empty()) widener.widen(result.uncertainty);
    for (std::uint32_t i = 0; i < result.samples.size(); ++i) {
      widener.scatter(result.samples[i], {seed, i});
    }
  }
}

}  // namespace heatbath
