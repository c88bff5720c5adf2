#pragma once

#include <array>
#include <utility>
#include <vector>

#include "heatbath/denoise.hpp"
#include "host/denoise/part_posterior.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// Adds the parts of a view to a result, in the picture's channels and units.
class PhotoResult {
 public:
  /// The result's pictures must start as zeros. Those that are empty are left so.
  PhotoResult(const PhotoView& view, const PhotoSurvey& survey, Denoised& result);

  void add(const PhotoPart& part, const PartPosterior& posterior);

  /// After the last part. Also describes the noise of the view's channels, unless a view of another
  /// region has.
  void finish();

 private:
  struct Estimate {
    Colour mean{};
    Colour variance{};
  };

  /// The noise in one band of brightness of the part in hand.
  struct Band {
    double with_grain;
    double sigma;
  };

  /// Sums over a channel's data.
  struct NoiseSums {
    PerBand counts{};
    PerBand variances{};
    double impulses = 0;
    double squares = 0;   ///< Of the residuals,
    double products = 0;  ///< and of each with the one before.
    double last = 0;

    /// The model of correlated noise is rough, so what it removed says more than its parameters.
    void add_residual(int band, double residual, double variance) {
      variances[band] += residual * residual + variance;
      squares += residual * residual;
      products += residual * std::exchange(last, residual);
    }
  };

  [[nodiscard]] Estimate estimate(const PhotoPart::Place& place, const PartPosterior& posterior);
  [[nodiscard]] double to_picture(double value) const;
  [[nodiscard]] double clipped(double value) const;
  [[nodiscard]] ChannelNoise noise_of(int channel) const;

  const PhotoView& view_;
  const PhotoSurvey& survey_;
  Denoised& result_;
  std::vector<NoiseSums> sums_;
  float gap_stretch_;  ///< Under raised contrast the prior takes a gap for smoother than it is.
  std::array<std::array<Band, NoiseModel::kMaxBands>, 3> bands_{};
};

}  // namespace heatbath
