#pragma once

#include <cstdint>
#include <vector>

#include "host/model/prior_tables.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// Where a parameter starts, and the bounds of its prior.
struct Guess {
  double value = 0;
  double lowest = 0;
  double highest = 0;

  static Guess exactly(double value) { return {value, value, value}; }
};

/// The amounts of noise on one plane of data. See NoiseModel.
struct PlaneNoise {
  std::vector<Guess> sigmas;  ///< For each band.
  Guess correlation{};
  Guess impulse_rate = Guess::exactly(1e-9);
};

/// How a field starts. See Observations for the arrays.
struct PhotoStart {
  /// With zeros for pixels and tags, and no data.
  explicit PhotoStart(const PhotoGrid& grid);

  std::vector<float> pixels;
  std::vector<float> data;
  std::vector<std::uint32_t> tags;
  std::vector<PlaneNoise> noise;  ///< For each plane.
};

/// The posterior of pictures under the clique prior, on a back end. Each has one grey channel, or
/// luma and two of chroma. Pixels run from about 0 to 255, every array is laid out by the grid, and
/// the outer three pixels of each plane stay as they start.
class PhotoField {
 public:
  struct Settings {
    int passes = 6;  ///< Of the pixels, for each draw of the labels.
    float relaxation = 1.88F;
    NoiseModel noise{};
    bool infer_noise = false;
  };

  /// The largest plane that is one tile and a frame.
  static constexpr int kOneTileWidth = PhotoGrid::kTileCells * PhotoGrid::kPhases + clique::kReach;
  static constexpr int kOneTileHeight = DrawPixels::Tiles::kRows + clique::kReach;

  PhotoField(Backend& backend, const PhotoGrid& grid, const Settings& settings);

  /// The mixture must be the one for the grid's channels.
  void set_prior(const PriorTables& tables);

  void start(const PhotoStart& start);

  /// Draws each class of the labels and, in the first launch, the amounts of noise: given the
  /// pixels the two are independent.
  void draw_labels(const Clock& clock, bool observe_noise = false);

  /// Draws each channel in turn, and then what is hidden about the data. Must follow draw_labels().
  void draw_pixels(const Clock& clock, const Moments& moments = {});

  [[nodiscard]] std::vector<float> pixels() const { return pixels_.read(); }
  [[nodiscard]] std::vector<std::uint32_t> labels() const { return labels_.read(); }
  [[nodiscard]] std::vector<std::uint32_t> tags() const { return tags_.read(); }

  /// The same of the first chain, as a grid of its own.
  [[nodiscard]] std::vector<float> first_pixels() const;
  [[nodiscard]] std::vector<std::uint32_t> first_tags() const;

  /// [slot][plane]; see NoiseModel.
  [[nodiscard]] std::vector<Parameter> noise() const { return noise_.read(); }

 private:
  [[nodiscard]] Observations observations() const;
  [[nodiscard]] ParameterChains noise_chains(const Clock& clock, bool observe) const;
  [[nodiscard]] DrawNoise::Informs turn_of(const Clock& clock) const;
  [[nodiscard]] Evidence evidence() const;

  Backend& backend_;
  PhotoGrid grid_;
  Settings settings_;
  Buffer<clique::Forms> forms_;
  Buffer<MatrixTable> precisions_;
  Buffer<float> weights_;
  Buffer<link::Table> links_;
  Buffer<float> pixels_;
  Buffer<float> data_;
  Buffer<std::uint32_t> tags_;
  Buffer<std::uint32_t> labels_;
  Buffer<float> evidence_;
  Buffer<Parameter> noise_;
  bool has_labels_ = false;
  DrawNoise::Informs informed_ = DrawNoise::Informs::nothing;
};

}  // namespace heatbath
