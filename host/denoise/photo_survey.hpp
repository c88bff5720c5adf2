#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "host/denoise/impulses.hpp"
#include "host/denoise/noise_survey.hpp"
#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"
#include "host/denoise/photons.hpp"
#include "host/model/opponents.hpp"
#include "host/model/photo_field.hpp"

namespace heatbath {

/// What a look at a photograph settles before any sampling: the field's units, the kind of noise,
/// and the priors on its amounts.
class PhotoSurvey {
 public:
  /// Also marks the view's held pixels and suspect values.
  PhotoSurvey(PhotoView& view, std::optional<double> sigma);

  [[nodiscard]] float to_field(float value) const {
    return static_cast<float>((value - range.usual.black) / unit);
  }

  /// A pixel in the channels of the noise's model and in the field's units; NaN where missing.
  [[nodiscard]] Colour data_at(const PhotoView& view, int x, int y) const {
    Colour seen{};
    for (int c = 0; c < channels_; ++c) seen[c] = to_field(view.at(x, y, c));
    if (!model.is_correlated) return seen;
    return {mixed(to_data[0], seen), mixed(to_data[1], seen), mixed(to_data[2], seen)};
  }

  /// How many times more the field has than the picture, from 0 to 255.
  [[nodiscard]] double contrast() const { return range.usual.unit() / unit; }

  /// The prior takes some of the noise for the grain that it was learned with. This is the whole
  /// variance of whitened residuals, as a multiple of the rest.
  [[nodiscard]] double with_grain(int channel, double sigma, double correlation) const;

  /// In the picture's units. No flat block is so bright, so it is taken to grow as photons' does.
  [[nodiscard]] double sigma_of_outlier(int channel, float value) const;

  bool is_drawing;
  PhotoRange range;
  std::vector<std::pair<int, int>> outliers;  ///< (x, y) of pixels held for being out of reach.
  double unit = 1;                            ///< The field's 1, in the picture's units.
  NoiseModel model;
  std::vector<PlaneNoise> noise;  ///< For each channel of the data, in the field's units.
  ChannelMix to_data = kUnmixed;  ///< From the picture's channels, and back.
  ChannelMix from_data = kUnmixed;
  double typical_sigma = 0;  ///< In the picture's channels and the field's units.

 private:
  PhotoSurvey(PhotoView& view, std::optional<double> sigma, const Photons& photons);

  void look_past_highlights(PhotoView& view, NoiseSurvey& found);
  void choose_units(const NoiseSurvey& found);
  void set_ends(const Impulses& impulses);
  [[nodiscard]] double grain_variance(int channel, double correlation) const;
  [[nodiscard]] double without_grain(int channel, double sigma, double correlation) const;

  int channels_;
  bool is_given_;  ///< The noise is known, or there is none.

  /// From before any highlights were left out; the sigmas by channel and band, out of 255.
  Levels whole_range_{};
  std::vector<PerBand> whole_sigmas_;
};

}  // namespace heatbath
