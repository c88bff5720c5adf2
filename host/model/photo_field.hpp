#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "host/model/prior_tables.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// The posterior of independent planes of grey pixels under the clique prior, on a back end.
/// Pixels run from about 0 to 255, every array is laid out by the grid, and the outer three pixels
/// of each plane stay as they start.
class PhotoField {
 public:
  struct Settings {
    int passes = 6;  ///< Of the pixels, for each draw of the labels.
    float relaxation = 1.88F;
    float black = -std::numeric_limits<float>::infinity();  ///< See DrawPixels.
    float white = std::numeric_limits<float>::infinity();
    bool infer_noise = false;
  };

  /// The largest plane that is one tile and a frame.
  static constexpr int kOneTileWidth = PhotoGrid::kTileCells * PhotoGrid::kPhases + clique::kReach;
  static constexpr int kOneTileHeight = DrawPixels::Tiles::kRows + clique::kReach;

  /// The bounds of the noise level's prior.
  static constexpr double kLeastSigma = 0.25;
  static constexpr double kGreatestSigma = 500;

  PhotoField(Backend& backend, const PhotoGrid& grid, const Settings& settings);

  void set_prior(const PriorTables& tables);

  /// Where a plane's noise level starts, how many of its data are finite, and where its prior ends.
  struct Noise {
    double sigma;
    std::int64_t data;
    double greatest_sigma = kGreatestSigma;
  };

  /// See DrawPixels for the `data`. Each plane has an element of `noise`.
  void start(std::span<const float> pixels, std::span<const float> data,
             std::span<const Noise> noise);

  /// The same from a picture's values, which fill the grid but for the margin. See StartPhoto.
  void start(std::span<const float> picture, std::span<const float> held,
             const PhotoPlacement& placement, std::span<const Noise> noise);

  /// Draws the labels and, in the same launch, the noise level: given the pixels the two are
  /// independent.
  void draw_labels(const Clock& clock, bool observe_noise = false);

  /// Must follow draw_labels().
  void draw_pixels(const Clock& clock, const Moments& moments = {});

  [[nodiscard]] std::vector<float> pixels() const { return pixels_.read(); }
  [[nodiscard]] std::vector<std::uint32_t> labels() const { return labels_.read(); }
  /// Log sigma, for each plane.
  [[nodiscard]] std::vector<Parameter> noise() const { return noise_.read(); }

 private:
  void start_noise(std::span<const Noise> planes);

  Backend& backend_;
  PhotoGrid grid_;
  Settings settings_;
  clique::Mixture mixture_{};
  Buffer<MatrixTable> precisions_;
  Buffer<float> pixels_;
  Buffer<float> data_;
  Buffer<std::uint32_t> labels_;
  Buffer<Parameter> noise_;
  bool has_residuals_ = false;
};

}  // namespace heatbath
