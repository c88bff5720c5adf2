// What a workload demands, and how it is timed.

#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "bench/lattice/stopwatch.hpp"
#include "bench/lattice/workloads.hpp"

namespace heatbath::bench {
namespace {

std::int64_t product(const std::vector<std::int64_t>& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies());
}

bool has_real_couplings(const IsingOptions& options) {
  return std::holds_alternative<ArrayView>(options.couplings);
}

Family family_of(const IsingOptions& options) {
  return options.algorithm == Algorithm::gibbs ? Family::spins : Family::other;
}

Family family_of(const PottsOptions& options) {
  return options.states == 8 ? Family::eight_labels : Family::other;
}

/// In bytes a site: a sweep reads and writes each lattice's `state` so many times, and reads the
/// `model`, which the lattices share, once.
Demand demand_from(const LatticeOptions& options, double blocks, double state, double model,
                   int passes = 1) {
  const double lattices = *options.effort.chains * static_cast<double>(options.betas.size());
  return {.philox_blocks = blocks,
          .bytes_moved = 2 * passes * state + model / lattices,
          .bytes_held = static_cast<double>(product(options.shape)) * (lattices * state + model)};
}

Demand demand_of(const IsingOptions& options) {
  constexpr double kBit = 1.0 / 8;
  const auto axes = static_cast<double>(options.shape.size());
  if (options.algorithm == Algorithm::swendsen_wang) {
    // A label and a parent, in one pass to join and one to relabel.
    return demand_from(options, 1 + axes / 4, 1 + sizeof(std::uint32_t), 0, 2);
  }
  // Each colour reads every bond.
  if (has_real_couplings(options)) {
    return demand_from(options, 1.0 / 4, kBit, 2 * axes * sizeof(float));
  }
  const bool has_signs = std::get<Couplings>(options.couplings) == Couplings::glass;
  return demand_from(options, 2.0 / 32, kBit, has_signs ? 2 * axes * kBit : 0);
}

Demand demand_of(const PottsOptions& options) {
  const double labels = *options.states;
  const double tallies = options.keep_marginals ? labels : 0;
  return demand_from(options, std::ceil(labels / 8) / 4, 1 + tallies,
                     options.unary ? labels * sizeof(float) : 0);
}

/// A progress callback that ends a run so many seconds after its first sweep.
std::function<bool(double)> stop_after(double seconds) {
  return [seconds, start = std::optional<std::chrono::steady_clock::time_point>()](double) mutable {
    if (!start) start = std::chrono::steady_clock::now();
    return seconds_since(*start) < seconds;
  };
}

/// Values for each site of the lattice.
ArrayView view_of(const std::vector<float>& values, std::vector<std::int64_t> shape) {
  shape.push_back(std::ssize(values) / product(shape));
  return {std::span(values), shape};
}

double rate_of(IsingOptions& options, double seconds) {
  std::vector<float> couplings;
  if (has_real_couplings(options)) {
    couplings = uniform_values(product(options.shape) * std::ssize(options.shape), -1, 1);
    options.couplings = view_of(couplings, options.shape);
  }
  options.run.progress = stop_after(seconds);
  return ising(options).updates_per_ns;
}

/// Returns the costs that `options` then refers to.
std::vector<float> draw_unary(PottsOptions& options) {
  if (!options.unary) return {};
  std::vector<float> costs = unary_costs(product(options.shape) * *options.states);
  options.unary = view_of(costs, options.shape);
  return costs;
}

double rate_of(PottsOptions& options, double seconds) {
  const std::vector<float> costs = draw_unary(options);
  options.run.progress = stop_after(seconds);
  return potts(options).updates_per_ns;
}

/// Under a time limit the whole schedule is still followed.
double rate_of(AnnealingOptions& options, double seconds) {
  const std::vector<float> costs = draw_unary(options);
  options.run.time_limit = 2 * seconds;  // The limit includes the set-up.
  return best_labelling(options).updates_per_ns;
}

}  // namespace

Family Workload::family() const {
  return std::visit([](const auto& any) { return family_of(any); }, options);
}

Demand Workload::demand() const {
  return std::visit([](const auto& any) { return demand_of(any); }, options);
}

double Workload::updates_per_ns(const RunOptions& run, double seconds) const {
  const auto time = [&](auto any) {
    any.run = run;
    any.run.seed = 1;
    return rate_of(any, seconds);
  };
  return std::visit(time, options);
}

}  // namespace heatbath::bench
