#include "host/chains/chain_run.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/chains/pilots.hpp"
#include "host/chains/summary.hpp"
#include "host/chains/tails.hpp"
#include "host/checkpoint/archive.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/one_process.hpp"
#include "host/sampler/sampler_of.hpp"

namespace heatbath {
namespace {

using Kind = Proposal::Kind;

constexpr int kMostChains = 1 << 28;
constexpr int kMostSteps = 2'000'000'000;
constexpr int kLeastPilots = 128;

constexpr std::array kKindNames{"adapted", "uniform", "normal", "log-normal", "chi-square", "own"};

/// Steps enough to repay fetching the chains and putting them back.
constexpr int kLeastRide = 128;

/// So that a superchain has at least 16 chains, if there are that many.
int pilots_for(int chains) { return std::clamp(chains / 16, kLeastPilots, 1024); }

/// The odd number of draws that each chain has room for.
int slots_for(const MhOptions& options, const Plan& plan, int variables) {
  const std::int64_t most = options.max_draws.value_or((1 << 22) / std::max(variables, 4));
  require_between("max-draws", static_cast<double>(most), 1, 0x1p31);
  const auto each = static_cast<int>(std::clamp<std::int64_t>(most / plan.chains, 1, plan.sweeps));
  return each == plan.sweeps ? each | 1 : (each - 1) | 1;
}

Move move_of(const MhOptions& options, const Target& target) {
  const Kind kind = options.proposal.kind;
  require_positive("the proposal's size", options.proposal.size);
  if (kind == Kind::own && (!target.model().has_proposal || options.by_coordinate)) {
    throw InputError(
        "an own proposal needs a model with propose(), and moves all variables at once");
  }
  // In the order of Proposal::Kind.
  return std::array{Move::normal,     Move::uniform,    Move::normal,
                    Move::log_normal, Move::chi_square, Move::own}[static_cast<int>(kind)];
}

/// Otherwise the chains would sample the positive part of the density, and agree on it.
void require_positive_mass(const Target& target, std::span<const double> points) {
  const auto bad = std::ranges::find_if(points, [](double value) { return value <= 0; });
  if (bad == points.end()) return;
  const auto first = (bad - points.begin()) / target.variables() * target.variables();
  throw InputError(
      fmt::format("this proposal reaches only positive values, but the density has mass at {}",
                  target.describe(points.subspan(first, target.variables()))));
}

/// A compiled model has no text, and is known by its log density at some points from -1 to 4.
void probe(Backend& backend, const Target& target, const Checkpoint::Sink& sink) {
  std::vector<double> points(64 * target.variables());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = static_cast<double>(i * i * 37 % 101) / 25 - (i % 8 == 0 ? 1 : 0);
  }
  // The bits of a NaN differ from one processor to another.
  for (const double log : evaluate(backend, target, points)) sink(std::isnan(log) ? HUGE_VAL : log);
}

}  // namespace

Plan chain_plan(const Effort& effort, int usual_chains, int usual_steps) {
  const int steps = in_range("steps", effort.sweeps.value_or(usual_steps), 1, kMostSteps);
  const int usual_warmup = std::max(steps / 5, std::min(steps, 500));
  return {in_range("chains", effort.chains.value_or(usual_chains), 1, kMostChains),
          in_range("warmup", effort.warmup.value_or(usual_warmup), 0, kMostSteps), steps};
}

ChainRun::ChainRun(const MhOptions& options, std::uint64_t seed, bool may_be_cut)
    : options_(options),
      target_(options),
      seed_(seed),
      may_be_cut_(may_be_cut),
      plan_(chain_plan(options.effort, 2048, 20000)),
      slots_(slots_for(options, plan_, target_.variables())),
      share_(one_process(), plan_.chains) {}

Cost ChainRun::cost() const {
  const int variables = target_.variables();
  const double a_move = options_.proposal.kind == Kind::chi_square ? 5e-9 : 5e-10;
  const double a_step =
      a_move * variables + target_.core_seconds() * (options_.by_coordinate ? variables : 1);
  const auto lanes = static_cast<double>(ChainRows::padded(plan_.chains));
  // The draws are read back and put in order, and one variable at a time is ranked.
  const double draws = slots_ * (2 * lanes * variables + plan_.chains * (variables + 6.0));
  // A GPU's thread takes about as long over a hundred steps as a launch does.
  return {.core_seconds = a_step * lanes * plan_.all_sweeps() / share_.processes().place().size,
          .sweeps = plan_.all_sweeps() / 100,
          .bytes = ChainField::bytes(target_, plan_.chains) + sizeof(double) * draws};
}

void ChainRun::start(Backend& backend) {
  allocate(backend);
  place();
}

void ChainRun::start_or_resume(Backend& backend, Checkpoint& checkpoint) {
  allocate(backend);
  if (checkpoint.wants_facts()) require_facts(checkpoint);
  const bool is_loaded = checkpoint.keep("chains", [this, &checkpoint](const Archive& archive) {
    archive.count("warmed", warmed_, 0, plan_.warmup);
    archive.count("sampled", sampled_, 0, kMostSteps);
    checkpoint.require_no_more(sampled_, plan_.sweeps, "steps");
    if (!archive.is_loading()) pool();
    field_->describe(archive);
    draws_->describe(archive.in("draws"));
  });
  if (!is_loaded) place();
  if (!share_.processes().is_first()) field_->clear_counts();
}

void ChainRun::allocate(Backend& backend) {
  backend_ = &backend;
  field_.emplace(backend, target_, plan_.chains, seed_);
  field_->set_walk(given_walk());
  draws_.emplace(backend, plan_.chains, target_.variables(), slots_,
                 may_be_cut_ ? 1 : plan_.sweeps);
}

void ChainRun::require_facts(Checkpoint& checkpoint) {
  if (const auto* named = std::get_if<NamedDensity>(&options_.density)) {
    checkpoint.require("density", named->name);
  } else if (const auto* expression = std::get_if<Expression>(&options_.density)) {
    checkpoint.require("density", expression->text);
  } else {
    checkpoint.require_all("density", [&](const auto& sink) { probe(*backend_, target_, sink); });
  }
  checkpoint.require("variables", fmt::format("{}", fmt::join(target_.names(), ",")));
  checkpoint.require("proposal",
                     fmt::format("{}:{}", kKindNames[static_cast<int>(options_.proposal.kind)],
                                 options_.proposal.size));
  checkpoint.require("gibbs", options_.by_coordinate ? "on" : "off");
  checkpoint.require("start", options_.start);
  checkpoint.require("max-draws",
                     options_.max_draws ? std::to_string(*options_.max_draws) : "usual");
  checkpoint.require("chains", plan_.chains);
  checkpoint.settle("warmup", plan_.warmup, options_.effort.warmup.has_value());
  in_range("warmup", plan_.warmup, 0, kMostSteps);
}

void ChainRun::place() {
  Backend& backend = *backend_;
  const Move move = move_of(options_, target_);
  Pilots pilots(backend, target_, pilots_for(plan_.chains), options_.start, seed_);
  const Walk tuned = pilots.tune(options_.by_coordinate);
  if (move == Move::log_normal || move == Move::chi_square) {
    require_positive_mass(target_, options_.start);
    require_positive_mass(target_, pilots.field().points());
  }
  field_->place(is_dispersed() ? pilots.field().points() : options_.start);
  if (is_dispersed() && pilots.see_a_long_tail()) {
    fill_tails(backend, *field_, pilots.axis_sizes(), std::clamp(plan_.sweeps / 250, 1, 8));
  }
  field_->set_walk(options_.proposal.kind == Kind::adapted ? tuned : given_walk());
  backend.wait();
}

StepCounts ChainRun::pool() {
  draws_->pool(share_);
  return field_->pool(share_);
}

void ChainRun::ride(const Plan& plan) {
  const double share = std::ceil(plan_.all_sweeps() / std::max(plan.all_sweeps() - 1, 1.0) / 2);
  const auto steps = static_cast<int>(std::clamp<double>(2 * share, kLeastRide, kMostSteps));
  if (sampled_ == plan_.sweeps) return;
  backend_->launch_beside(warmed_ < plan_.warmup ? warm_up(steps) : sample(steps));
}

int ChainRun::step(Run& run, int steps) {
  // Two steps share a block of random numbers.
  const int first = sampled_;
  steps = std::min(steps, plan_.sweeps - first);
  const int end = std::min(first + steps + steps % 2, plan_.sweeps);
  if (end == first || run.must_stop()) return 0;
  // So an odd last step comes after the last save, or no more could be added to it.
  const int last_saved = run.checkpoint() ? end - end % 2 : end;
  if (last_saved > first) take_steps(run, last_saved);
  run.rest(end == plan_.sweeps);
  if (last_saved < end && (sampled_ == 0 || !run.is_over())) take_steps(run, end);
  return sampled_ - first;
}

void ChainRun::take_steps(Run& run, int end) {
  const int at_once = steps_a_launch();
  const int warmup = sampled_ == 0 ? plan_.warmup - warmed_ : 0;
  run.start_from((1.0 * plan_.warmup - warmup + sampled_) / plan_.all_sweeps());
  const auto launches = [&](std::int64_t all) { return static_cast<int>(ceil_div(all, at_once)); };
  run.aim_at((1.0 * plan_.warmup + end) / plan_.all_sweeps());
  run.loop({plan_.chains, launches(warmup), launches(end - sampled_)}, [&](const Sweep& sweep) {
    backend_->launch(sweep.observed ? sample(std::min(at_once, end - sampled_)) : warm_up(at_once));
  });
}

void ChainRun::finish_ride(Ending ending) {
  backend_->wait();
  if (ending == Ending::finished) {
    if (warmed_ < plan_.warmup) backend_->launch(warm_up(kMostSteps));
    if (sampled_ < plan_.sweeps) backend_->launch(sample(kMostSteps));
  }
  if (sampled_ == 0) backend_->launch(sample(1));
}

MhResult ChainRun::result(const RunReport& report, double seconds) {
  MhResult result;
  result.run = report;
  result.run.seed = seed_;
  result.run.chains = plan_.chains;
  result.run.warmup = warmed_;
  result.run.sweeps = sampled_;
  result.steps_per_ns = 1e-9 * plan_.chains * (1.0 * warmed_ + sampled_) / seconds;
  const StepCounts counts = pool();
  const std::uint64_t proposals = std::uint64_t{1} * plan_.chains * sampled_ *
                                  (options_.by_coordinate ? target_.variables() : 1);
  result.acceptance = static_cast<double>(counts.accepted) / static_cast<double>(proposals);
  result.undefined = proposals - counts.defined;
  result.draws = draws_->read();
  result.draws_a_chain = draws_->draws_a_chain();
  result.thinning = draws_->stride();
  summarize(*backend_, target_, superchains(), result);
  return result;
}

ChainJob ChainRun::warm_up(int steps) {
  steps = std::min(steps, plan_.warmup - warmed_);
  return share_.part_of(
      field_->job(Stream::chain_warmup, std::exchange(warmed_, warmed_ + steps), steps));
}

ChainJob ChainRun::sample(int steps) {
  steps = std::min(steps, plan_.sweeps - sampled_);
  ChainJob job = field_->job(Stream::chain_steps, std::exchange(sampled_, sampled_ + steps), steps,
                             /*counted=*/true);
  draws_->attach(job);
  return share_.part_of(job);
}

Walk ChainRun::given_walk() const {
  const std::vector sizes(target_.variables(), options_.proposal.size);
  return Walk::apart(move_of(options_, target_), sizes, options_.by_coordinate);
}

bool ChainRun::is_dispersed() const {
  return options_.start.empty() || options_.proposal.kind == Kind::adapted;
}

/// Chains that all start at one point cannot show that they have forgotten it.
int ChainRun::superchains() const {
  return is_dispersed() && plan_.chains > kLeastPilots ? pilots_for(plan_.chains) : 0;
}

/// About a millisecond's work, and an even number on which the processes agree.
int ChainRun::steps_a_launch() const {
  const double a_step = cost().core_seconds / plan_.all_sweeps();
  const double at_once =
      share_.processes().greatest(std::clamp(backend_->tiles_to_fill() / 4, 1, share_.tiles()));
  return 2 * static_cast<int>(std::clamp(5e-4 * at_once / a_step, 4.0, 1e5));
}

namespace {

/// An ensemble with a run of its own.
class DensityChains {
 public:
  static constexpr const char* kJob = "mh";

  DensityChains(const MhOptions& options, Run& run, bool may_be_cut)
      : run_(run), chains_(options, run.seed(), may_be_cut) {
    chains_.share_among(run.share_out());
    chains_.start_or_resume(run.open_backend(chains_.cost()), run.checkpoint());
  }

  int step(int steps) { return chains_.step(run_, steps); }

  [[nodiscard]] MhResult result() {
    MhResult result = chains_.result(run_.report(), run_.loop_seconds());
    result.run.seconds = run_.report().seconds;
    return result;
  }

 private:
  Run& run_;
  ChainRun chains_;
};

}  // namespace

std::unique_ptr<Sampler<MhResult>> make_sampler(const MhOptions& options) {
  return std::make_unique<SamplerOf<DensityChains, MhOptions>>(options, /*may_be_cut=*/true);
}

MhResult mh(const MhOptions& options) {
  Run run(options.run, backend_choice(options.run), DensityChains::kJob);
  const bool may_be_cut = options.run.time_limit || options.run.progress || options.run.checkpoint;
  return result_of(DensityChains(options, run, may_be_cut));
}

}  // namespace heatbath
