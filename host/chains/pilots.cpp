#include "host/chains/pilots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "heatbath/error.hpp"
#include "host/chains/draw_store.hpp"
#include "host/chains/starts.hpp"
#include "host/chains/tails.hpp"
#include "host/stats/covariance.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr int kRoundSteps = 100;

}  // namespace

Pilots::Pilots(Backend& backend, const Target& target, int count, const std::vector<double>& start,
               std::uint64_t seed)
    : backend_(backend),
      target_(target),
      field_(backend, target, count, seed),
      own_sizes_(backend, ones()) {
  if (!start.empty()) check_start(backend, target, start);
  field_.place(start.empty() ? dispersed_starts(backend, target, count, seed) : start);
  scout();
  regroup();
}

Walk Pilots::tune(bool by_coordinate) {
  const int variables = target_.variables();
  if (variables > 1) {
    // A window shows only as much of a long ridge as its steps could cross, so go on while they
    // grow or the pilots still climb.
    constexpr int kMostRounds = 16;
    constexpr int kStrayRounds = 4;
    constexpr int kWindows = 4;
    std::array<double, 2> before{-HUGE_VAL, -HUGE_VAL};
    for (int round = 0; round < kMostRounds; ++round) {
      for (int window = 0; window < kWindows; ++window) walk_together(64 * variables, 1, true);
      std::vector<double> heights = field_.log_densities();
      double twos = 0;
      for (int i = 0; i < variables; ++i) twos += std::logb(together_.factor[i * (variables + 1)]);
      const std::array now{select_median(heights), twos};
      const bool still_gathers = regroup() && round < kStrayRounds;
      const bool still_grows = now[0] >= before[0] + std::sqrt(variables) ||
                               now[1] >= before[1] + std::sqrt(variables) / 2;
      if (!still_gathers && !still_grows) break;
      before = now;
    }
    walk_together(64 * variables, 1, false);
    if (!by_coordinate) return together_;
  }
  return Walk::apart(Move::normal, axis_sizes(), variables > 1);
}

std::vector<double> Pilots::axis_sizes() const {
  std::vector<double> sizes(target_.variables());
  for (int i = 0; i < target_.variables(); ++i)
    sizes[i] = target_.spread() * median_size(own_sizes_, i);
  return sizes;
}

bool Pilots::see_a_long_tail() const {
  const std::vector<double> heights = field_.log_densities();
  const std::vector<double> points = field_.points();
  const auto best =
      points.begin() + (std::ranges::max_element(heights) - heights.begin()) * target_.variables();
  const std::vector<double> centre(best, best + target_.variables());
  int axis = 0;
  return std::ranges::any_of(axis_sizes(), [&](double size) {
    return falls_slowly(backend_, target_, centre, axis++, size, kLongTail);
  });
}

Pilots::Steps Pilots::steps() const { return {own_sizes_.read(), together_}; }

void Pilots::gather(const std::vector<double>& point, double lowest, const Steps& steps) {
  const std::vector<double> heights = field_.log_densities();
  std::vector<double> points = field_.points();
  for (int pilot = 0; pilot < field_.chains(); ++pilot) {
    if (pilot > 0 && heights[pilot] >= lowest) continue;
    std::ranges::copy(point, points.begin() + pilot * target_.variables());
  }
  field_.place(points);
  own_sizes_.write(steps.own_sizes);
  together_ = steps.together;
}

void Pilots::anneal(double coldness, int steps) {
  walk_apart({1.2, 0.9}, steps, coldness);
  if (target_.variables() > 1) walk_together(steps * target_.variables(), coldness, true);
}

/// Steps that double after a move hold a third of the moves. On a slope half are taken, so they
/// grow until they reach the top, however far away it is.
void Pilots::scout() {
  constexpr int kMostRounds = 8;
  constexpr double kStillLeaving = 100;
  for (int round = 0;; ++round) {
    const std::vector<double> before = distances();
    walk_apart({2, std::sqrt(0.5)}, kRoundSteps);
    const std::vector<double> after = distances();
    const auto leaving = std::ranges::mismatch(before, after, [](double from, double to) {
                           return to <= kStillLeaving * from;
                         }).in1;
    if (leaving == before.end() && round > 0) return;
    if (round + 1 < kMostRounds) continue;
    throw InputError(
        fmt::format("the density does not fall away along {}, so it cannot be normalised",
                    target_.names()[leaving - before.begin()]));
  }
}

bool Pilots::regroup() {
  // This holds 44% of the moves, which is best along one axis.
  constexpr Gain kGentle{1.1, 0.928};
  walk_apart(kGentle, kRoundSteps);
  const bool had_strays = drop_hopeless();
  if (had_strays) walk_apart(kGentle, 2 * kRoundSteps);
  return had_strays;
}

/// A pilot's density times the volume of its steps is about the mass where it is. One that is far
/// below the best is in a mode or a tail with no mass to speak of, and joins another.
bool Pilots::drop_hopeless() {
  const int variables = target_.variables();
  const std::vector<double> sizes = own_sizes_.read();
  std::vector<double> heights = field_.log_densities();
  for (int pilot = 0; pilot < field_.chains(); ++pilot) {
    for (int i = 0; i < variables; ++i) {
      heights[pilot] += std::numbers::ln2 * std::logb(sizes[rows_of(own_sizes_).index(pilot, i)]);
    }
  }
  const double hopeless = std::ranges::max(heights) - (12 + 4 * std::sqrt(variables));

  // Far along a curved ridge, a chain would take longer than a run to come back. So a low pilot
  // goes too, unless it has a peak of its own.
  std::vector<double> reordered = heights;
  const double low = together_.factor.empty()
                         ? hopeless
                         : select_median(reordered) - (2 + 2 * std::sqrt(variables));
  const std::vector<bool> on_peak =
      std::ranges::min(heights) < low ? near_peaks() : std::vector<bool>();

  const std::vector<double> points = field_.points();
  std::vector<double> kept;
  for (int pilot = 0; pilot < field_.chains(); ++pilot) {
    if (heights[pilot] < hopeless || (heights[pilot] < low && !on_peak[pilot])) continue;
    const auto point = points.begin() + pilot * variables;
    kept.insert(kept.end(), point, point + variables);
  }
  field_.place(kept);
  return kept.size() < points.size();
}

/// Whether each pilot, if it only climbs, soon comes to rest not far above. They are then put back.
std::vector<bool> Pilots::near_peaks() {
  const std::vector<double> points = field_.points();
  const std::vector<double> sizes = own_sizes_.read();
  std::array<std::vector<double>, 3> heights{field_.log_densities()};
  for (const int stage : {1, 2}) {
    walk_apart({1.5, 0.85}, 2 * kRoundSteps, /*coldness=*/1e9);
    heights[stage] = field_.log_densities();
  }
  field_.place(points);
  own_sizes_.write(sizes);

  const double usual_rise = target_.variables() / 2.0 + 3 * std::sqrt(target_.variables());
  std::vector<bool> are_near(field_.chains());
  for (int i = 0; i < field_.chains(); ++i) {
    are_near[i] =
        heights[2][i] - heights[1][i] < 1e-4 && heights[2][i] - heights[0][i] < usual_rise;
  }
  return are_near;
}

void Pilots::walk_apart(const Gain& gain, int steps, double coldness) {
  field_.set_walk(
      Walk::apart(Move::normal, std::vector(target_.variables(), target_.spread()), true));
  backend_.launch(adapting(own_sizes_, gain, steps, coldness));
}

/// Afterwards the walk has the covariance within the pilots' paths, or else just their median size.
void Pilots::walk_together(int steps, double coldness, bool refits) {
  const int variables = target_.variables();
  const double root = std::sqrt(variables);
  if (together_.factor.empty()) {
    std::vector<double> sizes = axis_sizes();
    for (double& size : sizes) size /= root;
    together_ = Walk::apart(Move::normal, sizes, false);
    together_.is_correlated = true;
  }
  field_.set_walk(together_);
  const Buffer<double> sizes(backend_, ones());
  // This holds a quarter of the moves, which is about best in many dimensions.
  ChainJob job = adapting(sizes, {1.1, 0.9687}, steps, coldness);
  DrawStore store(backend_, field_.chains(), variables, 31, job.steps.steps);
  store.attach(job);
  backend_.launch(job);

  const auto shape =
      refits ? covariance_factor(store.read(), field_.chains(), variables) : std::nullopt;
  if (shape) together_.factor = *shape;
  const double scale = shape ? 2.38 / root : median_size(sizes, 0);
  for (double& entry : together_.factor) entry *= scale;
  backend_.wait();
}

ChainJob Pilots::adapting(const Buffer<double>& sizes, const Gain& gain, int steps,
                          double coldness) {
  steps += steps % 2;
  ChainJob job = field_.job(Stream::chain_tuning, steps_, steps);
  steps_ += steps;
  job.steps.sizes = rows_of(sizes);
  job.steps.growth = gain.growth;
  job.steps.shrinkage = gain.shrinkage;
  job.steps.coldness = coldness;
  return job;
}

ChainRows Pilots::rows_of(const Buffer<double>& sizes) const {
  return {sizes.data(), target_.variables(), target_.variables()};
}

std::vector<double> Pilots::ones() const {
  return std::vector<double>(ChainRows::padded(field_.chains()) * target_.variables(), 1);
}

double Pilots::median_size(const Buffer<double>& sizes, int variable) const {
  const std::vector<double> all = sizes.read();
  std::vector<double> own(field_.chains());
  for (int pilot = 0; pilot < field_.chains(); ++pilot)
    own[pilot] = all[rows_of(sizes).index(pilot, variable)];
  return select_median(own);
}

/// For each variable, the pilots' median distance from the centre, or a spread if that is more.
std::vector<double> Pilots::distances() const {
  const std::vector<double> points = field_.points();
  std::vector<double> medians(target_.variables());
  std::vector<double> own(field_.chains());
  for (std::size_t i = 0; i < medians.size(); ++i) {
    for (std::size_t pilot = 0; pilot < own.size(); ++pilot) {
      own[pilot] = std::abs(points[pilot * medians.size() + i] - target_.centre());
    }
    medians[i] = std::max(select_median(own), target_.spread());
  }
  return medians;
}

}  // namespace heatbath
