#include "host/lattice/ising.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "heatbath/error.hpp"
#include "host/lattice/thermodynamics.hpp"
#include "host/model/ising_field.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

constexpr int kMaxBetas = 1024;
constexpr double kLargestStrength = 1e6;

void check_model(const IsingOptions& options) {
  in_range("the number of betas", static_cast<int>(options.betas.size()), 1, kMaxBetas);
  for (const double beta : options.betas) require_between("beta", beta, 0, kLargestStrength);
  require_between("the field", options.field, -kLargestStrength, kLargestStrength);
  in_range("measure-every", options.measure_every, 1, Plan::kMaxSweeps);
}

/// About a second's work on one core for each beta, unless the lattice is large.
Plan plan_for(const LatticeShape& shape, const Effort& effort) {
  constexpr std::int64_t kUpdates = 4'000'000'000;
  constexpr std::int64_t kLargeLattice = 1 << 22;
  Plan plan = Plan{shape.sites() > kLargeLattice ? 1 : 4, 0, 1}.with(effort);
  plan.sweeps = static_cast<int>(
      std::clamp<std::int64_t>(kUpdates / shape.sites() / plan.chains, 500, 100'000));
  plan.warmup = plan.with(effort).sweeps / 5;
  return plan.with(effort);
}

Cost cost_of(const LatticeShape& shape, const IsingOptions& options, const Plan& plan) {
  constexpr double kCoreSecondsAnUpdate = 2e-10;
  constexpr double kSeriesBytes = 128.0 * Thermodynamics::kObservables * sizeof(double);
  const LatticeGrid& grid = shape.grid();
  const auto betas = static_cast<double>(options.betas.size());
  const double lattices = betas * plan.chains;
  // The kernels number their segments in 32 bits.
  if (lattices * static_cast<double>(grid.segments() + LatticeGrid::kTileSegments) >= 0x1p31) {
    throw InputError("these lattices have too many rows in all; use fewer chains or betas");
  }
  const double arrays = lattices + (options.couplings == Couplings::glass ? grid.dimensions : 0);
  return {.core_seconds = kCoreSecondsAnUpdate * betas * plan.updates(shape.sites()),
          .bytes = arrays * sizeof(std::uint32_t) * static_cast<double>(grid.words()) +
                   lattices * kSeriesBytes +
                   (options.keep_state ? 2.0 * static_cast<double>(shape.sites()) : 0)};
}

/// Counts gather on the device and come to the host in blocks, so that a GPU is seldom waited for.
class Measurements {
 public:
  Measurements(Backend& backend, const LatticeShape& shape, const IsingOptions& options, int chains)
      : chains_(chains),
        lattices_(chains * options.betas.size()),
        zeros_(std::clamp<std::size_t>((1 << 16) / lattices_, 1, 256) * lattices_),
        counts_(backend, zeros_.size()) {
    for (const double beta : options.betas)
      temperatures_.emplace_back(shape, beta, options.field, chains);
  }

  void take(IsingField& field) {
    field.count(counts_.data() + taken_);
    taken_ += lattices_;
    if (taken_ == zeros_.size()) fetch();
  }

  std::vector<IsingEstimates> finish() {
    fetch();
    std::vector<IsingEstimates> estimates(temperatures_.size());
    std::ranges::transform(temperatures_, estimates.begin(), &Thermodynamics::estimates);
    return estimates;
  }

 private:
  void fetch() {
    const std::vector<LatticeCounts> counts = counts_.read(std::exchange(taken_, 0));
    counts_.write(zeros_);
    for (std::size_t first = 0; first < counts.size(); first += chains_) {
      temperatures_[first % lattices_ / chains_].add(std::span(counts).subspan(first, chains_));
    }
  }

  std::size_t chains_;
  std::size_t lattices_;
  std::size_t taken_ = 0;
  std::vector<LatticeCounts> zeros_;
  Buffer<LatticeCounts> counts_;
  std::vector<Thermodynamics> temperatures_;
};

}  // namespace

IsingResult ising(const IsingOptions& options, BackendChoice choice) {
  Run run(options.run, std::move(choice));
  const LatticeShape shape(options.shape, options.boundary == Boundary::periodic);
  check_model(options);
  const Plan plan = plan_for(shape, options.effort);
  Backend& backend = run.open_backend(cost_of(shape, options, plan));

  // From a random start a cold ferromagnet keeps its domains for some (side length)^2 sweeps.
  const bool glass = options.couplings == Couplings::glass;
  const Start start = options.start.value_or(glass ? Start::random : Start::ordered);
  IsingField field(backend, shape.grid(),
                   {options.betas, plan.chains, options.field, glass, start == Start::ordered},
                   run.seed());
  Measurements measurements(backend, shape, options, plan.chains);

  const double set_up_seconds = run.report().seconds;
  int observed = 0;
  run.loop(plan, [&](const Sweep& sweep) {
    field.sweep(sweep.clock);
    if (sweep.observed && observed++ % options.measure_every == 0) measurements.take(field);
  });
  const RunReport done = run.report();

  IsingResult result;
  result.updates_per_ns = Plan{done.chains, done.warmup, done.sweeps}.updates(shape.sites()) *
                          static_cast<double>(options.betas.size()) /
                          (done.seconds - set_up_seconds) * 1e-9;
  result.estimates = measurements.finish();
  if (options.keep_state) result.state = shape.unpack(field.spins(1));
  result.run = run.report();
  return result;
}

IsingResult ising(const IsingOptions& options) {
  return ising(options, backend_choice(options.run));
}

}  // namespace heatbath
