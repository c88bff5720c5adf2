#include "host/lattice/lattice_run.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/checkpoint/archive.hpp"
#include "host/lattice/lattice_facts.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

/// Enough chains to fill the lanes, and about a second's work on one core for each beta unless the
/// lattice is large.
Plan plan_for(const LatticeOptions& options, const LatticeRun::Model& model,
              Checkpoint& checkpoint) {
  check_betas(options.betas);
  if (options.tempering && options.betas.size() < 2) {
    throw InputError("tempering needs a list of at least two betas");
  }
  in_range("measure-every", options.measure_every, 1, kMostLatticeSweeps);

  require_lattice(checkpoint, model.shape, options);

  const std::int64_t sites = model.shape.sites();
  int chains = sites <= (model.needs_every_mode ? 1 << 14 : 128 * model.slots) ? kMaxLanes : 4;
  if (sites > 1 << 22) chains = 1;
  Plan plan = Plan{chains, 0, 1}.with(options.effort, kMostLatticeSweeps);
  checkpoint.settle("chains", plan.chains, options.effort.chains.has_value());
  const double sweep_seconds =
      model.core_seconds_an_update * static_cast<double>(sites) * plan.chains;
  plan.sweeps = static_cast<int>(std::clamp(1 / sweep_seconds, 500.0, 100'000.0));
  plan.warmup = plan.with(options.effort, kMostLatticeSweeps).sweeps / 5;
  plan = plan.with(options.effort, kMostLatticeSweeps);
  checkpoint.settle("warmup", plan.warmup, options.effort.warmup.has_value());
  return plan.with({}, kMostLatticeSweeps);
}

std::vector<double> sorted(std::vector<double> values) {
  std::ranges::sort(values);
  return values;
}

}  // namespace

LatticeRun::LatticeRun(Run& run, const LatticeOptions& options, const Model& model)
    : run_(run),
      options_(options),
      labels_(model.labels),
      core_seconds_an_update_(model.core_seconds_an_update),
      plan_(plan_for(options, model, run.checkpoint())),
      ensemble_(model.shape, model.slots, sorted(options.betas), plan_.chains) {
  settle_fold(run.checkpoint(), ensemble_);
  // A cluster may span the whole lattice, and a swap joins two groups.
  ensemble_.share_among(run.share_out(), {.into_slabs = options.algorithm == Algorithm::gibbs,
                                          .between_groups = !options.tempering});
  for (auto beta = options.betas.begin(); beta != options.betas.end(); ++beta) {
    const auto lower = std::ranges::find(ensemble_.betas, *beta) - ensemble_.betas.begin();
    places_.push_back(static_cast<int>(lower + std::count(options.betas.begin(), beta, *beta)));
  }
}

Backend& LatticeRun::open_backend(double bytes, double kept) {
  const std::int64_t sites = ensemble_.shape.sites();
  const ProcessGroup& processes = ensemble_.processes();
  if (processes.is_first()) bytes += kept;
  // One group's words are read back to be unpacked.
  if (options_.keep_state || options_.keep_corner) {
    bytes += 4 * static_cast<double>(ensemble_.share().slab.kept_words());
  }
  return run_.open_backend(
      {.core_seconds = core_seconds_an_update_ * plan_.updates(sites) *
                       static_cast<double>(places_.size()) / processes.place().size,
       .sweeps = plan_.all_sweeps(),
       .bytes = bytes + ensemble_.bytes() + Measurements::bytes(ensemble_, labels_)});
}

void LatticeRun::start(std::unique_ptr<LatticeField> field) {
  field_ = std::move(field);
  measurements_ = std::make_unique<Measurements>(*field_);
  const bool is_loaded = run_.checkpoint().keep("lattice", [this](const Archive& archive) {
    field_->describe(archive);
    measurements_->describe(archive);
    archive.count("observed", observed_);
  });
  if (is_loaded) run_.resume(plan_);
  field_->backend().wait();
}

int LatticeRun::step(int sweeps, const std::function<void()>& observe) {
  return run_.step(plan_, sweeps, [&](const Sweep& sweep) {
    field_->sweep(sweep.clock);
    const bool kept = sweep.observed.has_value();
    const bool is_due = (kept ? observed_++ : sweep.clock.sweep) % options_.measure_every == 0;
    if (!is_due || !(kept || options_.tempering)) return;
    measurements_->take(kept);
    if (kept && observe) observe();
    if (options_.tempering) measurements_->swap(sweep.clock);
  });
}

LatticeResult LatticeRun::result() const {
  LatticeResult result;
  result.updates_per_ns = updates_per_ns(run_, ensemble_);
  const std::vector<LatticeEstimates> estimates = measurements_->estimates();
  for (const int place : places_) {
    result.estimates.push_back(estimates[place]);
    result.estimates.back().trace_step *= options_.measure_every;
  }
  if (options_.tempering) result.swap_rates = measurements_->swap_rates();
  if (options_.keep_corner) result.corner = field_->corner(first_beta());
  return result;
}

Start ferromagnet_start(const LatticeShape& shape, const std::vector<double>& betas, double wall) {
  const auto length = static_cast<double>(std::ranges::max(shape.lengths()));
  const double cross_section = static_cast<double>(shape.sites()) / length;
  const auto is_thin = [&](double beta) {
    return length * std::exp(-beta * wall * cross_section) > 1e-3;
  };
  // Where a bond is weaker than this, either start is soon forgotten.
  const auto is_cold = [&](double beta) { return beta * wall > 1; };
  return std::ranges::any_of(betas, [&](double beta) { return is_cold(beta) && is_thin(beta); })
             ? Start::random
             : Start::ordered;
}

void check_betas(const std::vector<double>& betas) {
  constexpr int kMaxBetas = 1024;
  require_between("the number of betas", static_cast<double>(betas.size()), 1, kMaxBetas);
  for (const double beta : betas) require_between("beta", beta, 0, kLargestStrength);
}

double updates_per_ns(const Run& run, const Ensemble& ensemble) {
  const RunReport report = run.report();
  return 1e-9 * Plan{report.chains, report.warmup, report.sweeps}.updates(ensemble.shape.sites()) *
         static_cast<double>(ensemble.betas.size()) / run.loop_seconds();
}

}  // namespace heatbath
