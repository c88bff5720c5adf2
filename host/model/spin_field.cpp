#include "host/model/spin_field.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace heatbath {
namespace {

std::vector<std::uint32_t> sites_of(const SpinGrid& grid) {
  std::vector<std::uint32_t> inside(grid.size());
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) inside[grid.word(x, y)] |= 1U << SpinGrid::bit(x);
  }
  return inside;
}

template <class T>
std::vector<T> repeated(std::span<const T> values, int times) {
  std::vector<T> all;
  all.reserve(values.size() * times);
  for (int i = 0; i < times; ++i) all.insert(all.end(), values.begin(), values.end());
  return all;
}

std::array<Parameter, DrawSpins::kParameters> starting_parameters(const SpinGrid& grid,
                                                                  const SpinField::Bounds& bounds) {
  const double sites = 1.0 * grid.width * grid.height;
  const double bonds = 2 * sites - grid.width - grid.height;
  std::array<Parameter, DrawSpins::kParameters> parameters{};
  parameters[DrawSpins::kFlips] = {
      .likelihood = Parameter::Likelihood::bernoulli,
      .trials = static_cast<float>(sites),
      .statistic_unit = 1,
      .lowest = bounds.least_flip_log_odds,
      .highest = bounds.greatest_flip_log_odds,
      .value = std::midpoint(bounds.least_flip_log_odds, bounds.greatest_flip_log_odds)};
  // The Ising model's normaliser is replaced by (1 + exp(-4 J))^(bonds / 2), that of bonds which
  // break in independent pairs. So -4 J is the log odds of bonds / 2 trials.
  parameters[DrawSpins::kBonds] = {.likelihood = Parameter::Likelihood::bernoulli,
                                   .trials = static_cast<float>(bonds / 2),
                                   .statistic_unit = 0.5F,
                                   .lowest = -4 * bounds.greatest_coupling,
                                   .highest = -4 * bounds.least_coupling,
                                   .value = -4 * bounds.least_coupling};
  return parameters;
}

}  // namespace

SpinField::SpinField(Backend& backend, const SpinGrid& grid, std::span<const std::uint32_t> data,
                     int replicas, const Bounds& bounds)
    : backend_(backend),
      grid_(grid),
      replicas_(replicas),
      data_(backend, data),
      inside_(backend, sites_of(grid)),
      spins_(backend, repeated(data, replicas)),
      parameters_(backend, repeated<Parameter>(starting_parameters(grid, bounds), replicas)) {}

void SpinField::sweep(const Clock& clock, const BitCounters& flip_counts) {
  // A replica's spins and parameters depend on each other, so they may not be redrawn at once.
  // The replicas form two halves: while one is swept, the chains serve the other.
  const std::array<int, 3> halves = {0, (replicas_ + 1) / 2, replicas_};
  for (int half = 0; half < 2; ++half) {
    const int other = 1 - half;
    const bool other_has_statistics = clock.sweep > 0 || half == 1;
    const ParameterChains chains{
        .parameters = parameters_.data(),
        .first = halves[other] * DrawSpins::kParameters,
        .count = (halves[other + 1] - halves[other]) * DrawSpins::kParameters,
        .clock = clock,
        .observe = flip_counts.words != nullptr};
    for (int colour = 0; colour < 2; ++colour) {
      backend_.launch(DrawSpins{.grid = grid_,
                                .colour = colour,
                                .first_replica = halves[half],
                                .replicas = halves[half + 1] - halves[half],
                                .spins = spins_.data(),
                                .data = data_.data(),
                                .inside = inside_.data(),
                                .parameters = parameters_.data(),
                                .flip_counts = flip_counts,
                                .clock = clock},
                      colour == 0 && other_has_statistics ? chains : ParameterChains{});
    }
  }
}

}  // namespace heatbath
