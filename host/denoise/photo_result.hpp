#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "heatbath/denoise.hpp"
#include "host/denoise/photo_parts.hpp"
#include "host/denoise/photo_survey.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// What the chains found in a part, in the field's units.
struct PartPosterior {
  PhotoGrid grid;  ///< Of one chain, for the arrays.
  std::vector<float> mean;
  std::vector<float> variance;
  std::vector<std::vector<float>> draws;
  std::vector<std::uint32_t> tags;

  struct Noise {
    std::array<double, NoiseModel::kMaxBands> sigmas{};
    double correlation = 0;
    double impulse_rate = 0;
  };
  std::vector<Noise> noise;  ///< For each channel of the data.
};

/// Adds the parts of a view to a result, in the picture's channels and units.
class PhotoResult {
 public:
  /// The result's pictures must start as zeros. Those that are empty are left so.
  PhotoResult(const PhotoView& view, const PhotoSurvey& survey, Denoised& result);

  void add(const PhotoPart& part, const PartPosterior& posterior);

  /// After the last part. Also describes the noise of the view's channels.
  void finish();

 private:
  using Colour = std::array<float, 3>;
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
    std::array<double, NoiseModel::kMaxBands> counts{};
    std::array<double, NoiseModel::kMaxBands> variances{};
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
  std::array<std::array<Band, NoiseModel::kMaxBands>, 3> bands_{};
};

}  // namespace heatbath
