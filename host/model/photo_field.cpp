#include "host/model/photo_field.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace heatbath {
namespace {

/// Odd strides near the golden section of the tile: no pixel is fixed twice running.
DrawPixels::Tiles shifted_tiles(std::uint32_t sweep) {
  return {static_cast<int>(sweep * 13 % DrawPixels::Tiles::kRows),
          static_cast<int>(sweep * 7 % PhotoGrid::kTileCells)};
}

/// Then the frame alone is fixed, and there is nothing to shift.
bool fits_one_tile(const PhotoGrid& grid) {
  return grid.width <= PhotoField::kOneTileWidth && grid.height <= PhotoField::kOneTileHeight;
}

}  // namespace

PhotoField::PhotoField(Backend& backend, const PhotoGrid& grid, const Settings& settings)
    : backend_(backend),
      grid_(grid),
      settings_(settings),
      precisions_(backend, 1),
      pixels_(backend, grid.size()),
      data_(backend, grid.size()),
      labels_(backend, grid.size()),
      noise_(backend, grid.planes) {}

void PhotoField::set_prior(const PriorTables& tables) {
  mixture_ = tables.mixture;
  precisions_.write({&tables.precisions, 1});
}

void PhotoField::start(std::span<const float> pixels, std::span<const float> data,
                       std::span<const Noise> noise) {
  pixels_.write(pixels);
  data_.write(data);
  start_noise(noise);
}

void PhotoField::start(std::span<const float> picture, std::span<const float> held,
                       const PhotoPlacement& placement, std::span<const Noise> noise) {
  start_noise(noise);
  const Buffer<float> values(backend_, picture);
  const Buffer<float> mask(backend_, held);
  backend_.launch(StartPhoto{grid_, placement, values.data(), held.empty() ? nullptr : mask.data(),
                             noise_.data(), pixels_.data(), data_.data()},
                  {});
  backend_.wait();
}

void PhotoField::start_noise(std::span<const Noise> planes) {
  const auto log_of = [](double sigma) {
    return static_cast<float>(std::log(std::clamp(sigma, kLeastSigma, kGreatestSigma)));
  };
  std::vector<Parameter> noise;
  for (const Noise& plane : planes) {
    noise.push_back({.likelihood = Parameter::Likelihood::normal,
                     .trials = static_cast<float>(plane.data),
                     .statistic_unit = DrawPixels::kResidualUnit,
                     .lowest = log_of(kLeastSigma),
                     .highest = log_of(plane.greatest_sigma),
                     .value = log_of(plane.sigma)});
  }
  noise_.write(noise);
  has_residuals_ = false;
}

void PhotoField::draw_labels(const Clock& clock, bool observe_noise) {
  const bool infer = std::exchange(has_residuals_, false) && settings_.infer_noise;
  backend_.launch(DrawLabels{grid_, pixels_.data(), labels_.data(), clock, mixture_},
                  {.parameters = noise_.data(),
                   .count = infer ? grid_.planes : 0,
                   .clock = clock,
                   .observe = observe_noise});
}

void PhotoField::draw_pixels(const Clock& clock, const Moments& moments) {
  backend_.launch(
      DrawPixels{.grid = grid_,
                 .tiling = fits_one_tile(grid_) ? DrawPixels::Tiles{} : shifted_tiles(clock.sweep),
                 .passes = settings_.passes,
                 .relaxation = settings_.relaxation,
                 .black = settings_.black,
                 .white = settings_.white,
                 .pixels = pixels_.data(),
                 .data = data_.data(),
                 .labels = labels_.data(),
                 .precisions = precisions_.data(),
                 .noise = noise_.data(),
                 .moments = moments,
                 .clock = clock},
      {});
  has_residuals_ = true;
}

}  // namespace heatbath
