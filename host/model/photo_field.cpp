#include "host/model/photo_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace heatbath {
namespace {

using Informs = DrawNoise::Informs;

/// Odd strides near the golden section of the tile: no pixel is fixed twice running. If the plane
/// is one tile, the frame alone is fixed and there is nothing to shift.
DrawPixels::Tiles tiles_for(const PhotoGrid& grid, std::uint32_t sweep) {
  if (grid.width <= PhotoField::kOneTileWidth && grid.height <= PhotoField::kOneTileHeight) {
    return {};
  }
  return {static_cast<int>(sweep * 13 % DrawPixels::Tiles::kRows),
          static_cast<int>(sweep * 7 % PhotoGrid::kTileCells)};
}

Parameter parameter_for(const PlaneNoise& noise, int slot) {
  const auto made = [](Parameter::Likelihood likelihood, const Guess& guess, const auto& form) {
    return Parameter{.likelihood = likelihood,
                     .trials = 0,
                     .statistic_unit = NoiseModel::kStatisticUnit,
                     .lowest = static_cast<float>(form(guess.lowest)),
                     .highest = static_cast<float>(form(guess.highest)),
                     .value = static_cast<float>(form(guess.value))};
  };
  if (slot >= NoiseModel::kFirstBand) {
    return made(Parameter::Likelihood::normal, noise.sigmas[slot - NoiseModel::kFirstBand],
                [](double sigma) { return std::log(sigma); });
  }
  if (slot == NoiseModel::kImpulseOdds) {
    return made(Parameter::Likelihood::bernoulli, noise.impulse_rate,
                [](double rate) { return std::log(rate / (1 - rate)); });
  }
  return made(Parameter::Likelihood::slope, noise.correlation, std::identity{});
}

template <class Value>
std::vector<Value> first_chain(const Buffer<Value>& values, const PhotoGrid& grid) {
  const PhotoGrid one = grid.one_chain();
  std::vector<Value> chain(one.size());
  for (int channel = 0; channel < grid.channels; ++channel) {
    values.read_into(std::span(chain).subspan(one.index(channel, 0, 0), one.channel_offset(1)),
                     grid.index(grid.plane(0, channel), 0, 0));
  }
  return chain;
}

}  // namespace

PhotoStart::PhotoStart(const PhotoGrid& grid)
    : pixels(grid.size()),
      data(grid.size(), std::numeric_limits<float>::quiet_NaN()),
      tags(grid.size()),
      noise(grid.planes()) {}

PhotoField::PhotoField(Backend& backend, const PhotoGrid& grid, const Settings& settings)
    : backend_(backend),
      grid_(grid),
      settings_(settings),
      forms_(backend, std::min(grid.channels, 2)),
      precisions_(backend, std::min(grid.channels, 2)),
      weights_(backend, clique::colour_weight_place(0, clique::kScales, 0)),
      links_(backend, 1),
      pixels_(backend, grid.size()),
      data_(backend, grid.size()),
      tags_(backend, grid.size()),
      labels_(backend, grid.size()),
      evidence_(backend, grid.one_channel().size() *
                             (1 + (settings.noise.is_correlated ? Evidence::kWindow : 1))),
      noise_(backend, grid.planes() * (NoiseModel::kFirstBand + settings.noise.bands)) {}

void PhotoField::set_prior(const PriorTables& tables) {
  forms_.write(tables.forms);
  links_.write({&tables.links, 1});
  precisions_.write(tables.precisions);
  weights_.write(tables.weights);
}

void PhotoField::start(const PhotoStart& start) {
  pixels_.write(start.pixels);
  data_.write(start.data);
  tags_.write(start.tags);
  if (std::exchange(has_labels_, true)) labels_.write(std::vector<std::uint32_t>(grid_.size()));
  std::vector<Parameter> parameters;
  for (int slot = 0; slot < NoiseModel::kFirstBand + settings_.noise.bands; ++slot) {
    for (const PlaneNoise& noise : start.noise) parameters.push_back(parameter_for(noise, slot));
  }
  noise_.write(parameters);
  informed_ = Informs::nothing;
}

void PhotoField::draw_labels(const Clock& clock, bool observe_noise) {
  ParameterChains riders = noise_chains(clock, observe_noise);
  informed_ = Informs::nothing;
  for (int parities = 0; parities < link::kClasses; ++parities) {
    const CliqueClass cliques{grid_,         parities,      pixels_.data(),  labels_.data(),
                              forms_.data(), links_.data(), weights_.data(), clock};
    backend_.launch(grid_.channels == 1 ? Job(DrawLabels{cliques}) : Job(DrawColourLabels{cliques}),
                    std::exchange(riders, {}));
  }
}

void PhotoField::draw_pixels(const Clock& clock, const Moments& moments) {
  for (int channel = 0; channel < grid_.channels; ++channel) {
    const int kind = std::min(channel, 1);
    const std::int64_t offset = grid_.channel_offset(channel);
    backend_.launch(WeighData{observations(), channel, evidence()}, {});
    backend_.launch(DrawPixels{.grid = grid_,
                               .channel = channel,
                               .tiling = tiles_for(grid_, clock.sweep),
                               .passes = settings_.passes,
                               .relaxation = settings_.relaxation,
                               .pixels = pixels_.data() + offset,
                               .evidence = evidence(),
                               .labels = labels_.data() + grid_.channel_offset(kind),
                               .precisions = precisions_.data() + kind,
                               .moments = moments.mean == nullptr
                                              ? moments
                                              : Moments{moments.mean + offset,
                                                        moments.squares + offset, moments.weight},
                               .clock = clock},
                    {});
  }
  informed_ = turn_of(clock);
  backend_.launch(DrawNoise{observations(), informed_, clock}, {});
}

std::vector<float> PhotoField::first_pixels() const { return first_chain(pixels_, grid_); }
std::vector<std::uint32_t> PhotoField::first_tags() const { return first_chain(tags_, grid_); }

Observations PhotoField::observations() const {
  return {grid_, settings_.noise, pixels_.data(), data_.data(), tags_.data(), noise_.data()};
}

/// The levels and the two correlations depend on one another, so they take turns.
Informs PhotoField::turn_of(const Clock& clock) const {
  constexpr std::array kTurns = {Informs::levels, Informs::across, Informs::down};
  if (!settings_.infer_noise) return Informs::nothing;
  return kTurns[settings_.noise.is_correlated ? clock.sweep % kTurns.size() : 0];
}

ParameterChains PhotoField::noise_chains(const Clock& clock, bool observe) const {
  if (informed_ == Informs::nothing) return {};
  int first = informed_ == Informs::across ? NoiseModel::kAcross : NoiseModel::kDown;
  int end = first + 1;
  if (informed_ == Informs::levels) {
    first = settings_.noise.has_impulses() ? NoiseModel::kImpulseOdds : NoiseModel::kFirstBand;
    end = NoiseModel::kFirstBand + settings_.noise.bands;
  }
  return {noise_.data(), first * grid_.planes(), (end - first) * grid_.planes(), clock, observe};
}

Evidence PhotoField::evidence() const {
  const std::int64_t size = grid_.one_channel().size();
  return {evidence_.data(), evidence_.data() + size,
          settings_.noise.is_correlated ? evidence_.data() + 2 * size : nullptr};
}

}  // namespace heatbath
