#include "tests/backends/cases/cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "host/denoise/models.hpp"
#include "host/model/opponents.hpp"
#include "host/model/spin_field.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath::cases {
namespace {

// Each is the least that has a warm-up, then draws of the parameters and a second observed sweep.
// A fault changes the bytes at once, and emulated processors are slow.
constexpr int kWarmup = 1;
constexpr int kSweeps = 2;

std::string named(const std::string& kind, int width, int height, int copies) {
  return kind + "_" + std::to_string(width) + "x" + std::to_string(height) +
         (copies > 1 ? "_times_" + std::to_string(copies) : "");
}

void add_parameters(Outcome& outcome, const std::vector<Parameter>& parameters) {
  std::vector<float> values;
  std::vector<std::uint64_t> sums;
  for (const Parameter& parameter : parameters) {
    values.push_back(parameter.value);
    sums.insert(sums.end(),
                {parameter.statistic, parameter.more_trials, parameter.observed, parameter.draws});
  }
  outcome.add("parameter values", values);
  outcome.add("parameter sums", sums);
}

Case denoising(const std::string& kind, const Picture& noisy, int chains, DenoiseOptions options) {
  options.effort = {chains, kWarmup, kSweeps};
  options.run.seed = kSeed;
  return {named(kind, noisy.width, noisy.height, chains), [=](const BackendChoice& choice) {
            const Denoised result = denoise(noisy, options, choice);
            // As floats: these pass through the C library's exp, whose last bit varies with the
            // CPU.
            std::vector<float> estimates;
            for (const auto& estimate :
                 {result.sigma, result.flip_rate, result.coupling, result.monte_carlo_error}) {
              estimates.push_back(static_cast<float>(estimate.value_or(-1)));
            }
            Outcome outcome;
            outcome.add("mean", result.mean.values);
            outcome.add("uncertainty", result.uncertainty.values);
            outcome.add("estimates", estimates);
            return outcome;
          }};
}

Case photo(int width, int height, int channels, int chains, std::optional<double> sigma = {}) {
  DenoiseOptions options;
  options.model = DenoiseModel::photo;
  options.sigma = sigma;
  return denoising(std::string(channels == 1 ? "grey" : "colour") + (sigma ? "_sigma_told" : ""),
                   noisy_photo(width, height, channels), chains, options);
}

/// With a flat border, a missing value and a hot pixel.
Picture with_held_values(Picture picture) {
  picture.depth = Depth::float32;
  std::fill_n(picture.values.begin(), 4 * picture.width, 16);
  picture.values[picture.values.size() / 2] = NAN;
  picture.values.back() = -1e9F;
  return picture;
}

Case binary(int width, int height, int chains) {
  return denoising("binary", noisy_drawing(width, height), chains, {});
}

/// The whole state, with its padding, which denoise() does not show.
Case photo_field(const std::string& kind, PhotoGrid grid, PhotoField::Settings settings) {
  return {named(kind, grid.width, grid.height, grid.chains), [=](const BackendChoice& choice) {
            const auto backend = choice({});
            PhotoField field = started_field(*backend, grid, settings);
            // Correlated noise has three turns.
            const std::uint32_t sweeps = settings.noise.is_correlated ? 4 : kSweeps;
            const Buffer<float> mean(*backend, grid.size());
            const Buffer<float> squares(*backend, grid.size());
            for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) {
              field.draw_labels({kSeed, sweep}, /*observe_noise=*/true);
              field.draw_pixels({kSeed, sweep},
                                {mean.data(), squares.data(), 1 / static_cast<float>(sweep + 1)});
            }
            Outcome outcome;
            outcome.add("labels", field.labels());
            outcome.add("pixels", field.pixels());
            outcome.add("tags", field.tags());
            outcome.add("mean", mean.read());
            outcome.add("squares", squares.read());
            add_parameters(outcome, field.noise());
            return outcome;
          }};
}

Case spin_field(SpinGrid grid, int replicas) {
  return {named("spins", grid.width, grid.height, replicas), [=](const BackendChoice& choice) {
            constexpr auto kPlanes = static_cast<int>(std::bit_width(unsigned{kSweeps}));
            const auto backend = choice({});
            SpinField field(*backend, grid, noisy_spins(grid), replicas, {});
            const Buffer<std::uint32_t> counts(*backend, grid.size() * replicas * kPlanes);
            for (std::uint32_t sweep = 0; sweep < kSweeps; ++sweep) {
              field.sweep({kSeed, sweep}, {counts.data(), kPlanes});
            }
            Outcome outcome;
            outcome.add("spins", field.spins());
            outcome.add("flip counts", counts.read());
            add_parameters(outcome, field.parameters());
            return outcome;
          }};
}

}  // namespace

std::vector<Case> all() {
  constexpr PhotoField::Settings kClipped{
      .passes = 2, .noise = {.black = 0.5F, .white = 254.5F}, .infer_noise = true};
  constexpr PhotoField::Settings kCorrelated{
      .passes = 1, .noise = {.bands = 3, .is_correlated = true}, .infer_noise = true};
  constexpr PhotoField::Settings kImpulses{.passes = 1,
                                           .noise = {.bands = 8,
                                                     .mix = kFromOpponents,
                                                     .black = 0.5F,
                                                     .white = 254.5F,
                                                     .impulse_at_end = 0.3F,
                                                     .impulse_density = 0.002F},
                                           .infer_noise = true};
  std::vector<Case> cases{
      photo(1, 1, 1, 1),
      photo(1, 37, 1, 1),
      photo(70, 1, 1, 1, kSigma),
      photo(5, 3, 1, 3),
      photo(13, 9, 3, 1),
      photo(7, 6, 3, 2, kSigma),
      photo(66, 34, 1, 1),
      denoising("held_values", with_held_values(noisy_photo(45, 20)), 1, {}),

      // A cell is 4 pixels wide, and a tile 64 x 16 for labels or 64 x 32 for pixels. The outer 3
      // pixels are a frame that stays fixed, so 7 x 7 has one that moves.
      photo_field("field", {7, 7, 5}, kClipped),
      photo_field("field", {8, 33, 1}, kClipped),
      photo_field("field", {9, 31, 2}, kClipped),
      photo_field("field", {10, 71, 1}, kClipped),
      photo_field("field", {63, 8, 1}, kClipped),
      photo_field("field", {64, 32, 1}, kClipped),
      photo_field("field", {65, 9, 1}, kClipped),
      photo_field("field", {68, 11, 1}, kClipped),
      photo_field("field", {135, 7, 1}, kClipped),
      photo_field("correlated_field", {70, 9, 1}, kCorrelated),
      photo_field("correlated_field", {9, 36, 2}, kCorrelated),
      photo_field("colour_correlated_field", {10, 8, 1, 3}, kCorrelated),
      photo_field("colour_field", {69, 8, 1, 3}, kImpulses),
      photo_field("colour_field", {8, 20, 2, 3}, kImpulses),
      photo_field("gibbs_field", {71, 12, 1}, {.passes = 1, .relaxation = 1}),
      photo_field("one_tile_field", {PhotoField::kOneTileWidth, PhotoField::kOneTileHeight, 2},
                  {.passes = 2}),

      binary(1, 1, 1),
      binary(1, 41, 2),
      binary(131, 1, 2),
      binary(64, 9, 1),
      binary(203, 141, 3),

      // A word spans 64 columns, a row keeps a bit spare, and a tile is 256 words.
      spin_field({1, 1}, 1),
      spin_field({2, 2}, 2),
      spin_field({62, 3}, 1),
      spin_field({63, 4}, 2),
      spin_field({64, 33}, 3),
      spin_field({65, 2}, 5),
      spin_field({128, 5}, 2),
      spin_field({62, 512}, 1),
      spin_field({62, 513}, 2),
      spin_field({321, 255}, 3),
  };
  for (const auto& part : {lattices(), chains(), graphs()})
    cases.insert(cases.end(), part.begin(), part.end());
  return cases;
}

BackendChoice reference_backend() {
  RunOptions options;
  options.device = Device::cpu;
  options.simd = "scalar";
  options.threads = 1;
  return backend_choice(options);
}

}  // namespace heatbath::cases
