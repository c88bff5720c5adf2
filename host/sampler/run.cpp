#include "host/sampler/run.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

#include "heatbath/error.hpp"
#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

std::optional<std::string> checkpoint_of(const RunOptions& options, const char* job) {
  if (options.checkpoint && job == nullptr) {
    throw InputError("this job cannot be resumed, so it takes no checkpoint");
  }
  return options.checkpoint;
}

}  // namespace

std::uint64_t seed_for(const RunOptions& options) {
  if (options.seed) return *options.seed;
  // 53 bits, so that a reported seed survives a JSON reader that holds numbers as doubles.
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(0, (std::uint64_t{1} << 53) - 1)(device);
}

Run::Run(const RunOptions& options, BackendChoice choice, const char* job)
    : time_(options),
      progress_(options),
      processes_(processes_of(options)),
      choice_(std::move(choice)),
      checkpoint_(checkpoint_of(options, job), processes_),
      saves_(checkpoint_, time_, options.checkpoint_every) {
  auto first_seed = static_cast<std::int64_t>(processes_.is_first() ? seed_for(options) : 0);
  processes_.sum({&first_seed, 1});
  report_.seed = first_seed;
  report_.resumed = checkpoint_.is_resumed();
  if (!checkpoint_) return;
  checkpoint_.require("job", job);
  checkpoint_.settle("seed", report_.seed, options.seed.has_value());
  const bool is_loaded = checkpoint_.keep("run", [this](const Archive& archive) {
    archive.count("sweeps", sweeps_made_, 0, std::numeric_limits<int>::max());
    archive.value("seconds", loop_seconds_);
  });
  checkpoint_.agree("checkpoints", std::to_string(sweeps_made_));
  if (is_loaded) saves_.skip(sweeps_made_);
}

void Run::rest(bool is_finished) {
  if (is_finished) return saves_.save(sweeps_made_);
  saves_.save_if_due(sweeps_made_, /*is_cancelled=*/false);
}

void Run::at_one_go(const std::function<void()>& sweeps) {
  is_at_one_go_ = static_cast<bool>(checkpoint_);
  sweeps();
  is_at_one_go_ = false;
}

bool Run::is_cancelled(double share) try {
  progress_.tell(share);
  return progress_.is_refused();
} catch (...) {
  saves_.save(sweeps_made_);
  throw;
}

Backend& Run::open_backend(Cost cost) {
  if (processes_.has_several() && (!is_shared_out_ || rider_ != nullptr)) {
    throw InputError("this job cannot be shared among ranks; run it in one process");
  }
  if (rider_ != nullptr) {
    cost.core_seconds += rider_->cost().core_seconds;
    cost.bytes += rider_->cost().bytes;
  }
  require_memory(cost.bytes);
  backend_ = choice_(cost);
  report_.device = backend_->device();
  report_.hardware = backend_->hardware();
  if (rider_ != nullptr) rider_->start(*backend_);
  return *backend_;
}

Batches Run::loop(const Plan& plan, const std::function<void(const Sweep&)>& sweep) {
  // Looking at the time means waiting for the device, so quick sweeps are looked at in groups.
  constexpr double kLookSeconds = 2e-3;
  const double limit = allotment_.share * time_.to_fit();
  double last_look = time_.seconds();
  std::uint32_t sweeps_a_look = 1;
  std::uint32_t next_look = 1;

  int warmup = plan.warmup;
  int sweeps = plan.sweeps;
  Batches batches(sweeps);
  for (std::uint32_t done = 0; batches.total() < sweeps;) {
    const bool warm = done >= static_cast<std::uint32_t>(warmup);
    if (rider_ != nullptr) rider_->ride(plan);
    sweep({{seed(), sweeps_made_++}, warm ? std::optional(batches.add()) : std::nullopt});
    if (++done != next_look || batches.total() == sweeps || is_at_one_go_) continue;

    backend_->wait();
    const double now = time_.seconds();
    loop_seconds_ += now - last_look;
    if (now - std::exchange(last_look, now) < kLookSeconds) sweeps_a_look *= 2;
    next_look += sweeps_a_look;

    const double share = std::max(progress_.share_at(done / (1.0 * warmup + sweeps)),
                                  std::min(allotment_.share * now / limit, 1.0));
    const bool cancelled = is_cancelled(share);
    saves_.save_if_due(sweeps_made_, cancelled);
    // The time of a save is neither sampling nor a sign of slow sweeps.
    last_look = std::max(last_look, saves_.last());
    const bool ends = cancelled || saves_.has_stopped() || now >= limit;
    if (ends) sweeps = std::max(batches.total(), 1);
    if (ends || now - allotment_.start >= (limit - allotment_.start) / 3)
      warmup = std::min(warmup, static_cast<int>(done));
    if (cancelled) report_.ending = Ending::cancelled;
  }
  backend_->wait();
  loop_seconds_ += time_.seconds() - last_look;
  if (report_.ending != Ending::cancelled) {
    if (warmup < plan.warmup || sweeps < plan.sweeps) report_.ending = Ending::time_limit;
    // This loop is whole, so a refusal here stops only what would follow.
    progress_.tell(std::clamp(time_used(), progress_.share_at(1), 1.0));
  }
  start_from(progress_.share_at(1));
  report_.chains = plan.chains;
  report_.warmup = warmup;
  report_.sweeps = sweeps;
  return batches;
}

int Run::step(const Plan& plan, int sweeps, const std::function<void(const Sweep&)>& sweep) {
  const Plan before{plan.chains, report_.warmup, report_.sweeps};
  sweeps = std::min(sweeps, plan.sweeps - before.sweeps);
  if (sweeps == 0 || must_stop()) return 0;
  aim_at((1.0 * plan.warmup + before.sweeps + sweeps) / plan.all_sweeps());
  const int warmup = before.sweeps == 0 ? plan.warmup - before.warmup : 0;
  const int made = loop({plan.chains, warmup, sweeps}, sweep).total();
  report_.warmup += before.warmup;
  report_.sweeps += before.sweeps;
  rest(report_.sweeps == plan.sweeps);
  return made;
}

void Run::resume(const Plan& plan) {
  report_.chains = plan.chains;
  report_.warmup = std::min(sweeps_made(), plan.warmup);
  report_.sweeps = sweeps_made() - report_.warmup;
  checkpoint_.require_no_more(report_.sweeps, plan.sweeps);
  start_from(sweeps_made() / plan.all_sweeps());
}

bool Run::must_stop() {
  if (progress_.is_refused()) {
    saves_.save_if_due(sweeps_made_, /*is_cancelled=*/true);
    report_.ending = Ending::cancelled;
  }
  if (sweeps_made_ == 0 || !is_over()) return false;
  cut_short();
  return true;
}

void Run::cut_short() {
  if (report_.ending == Ending::finished) report_.ending = Ending::time_limit;
}

void Run::follow_schedule(const Plan& plan, const std::function<void(const Clock&, double)>& sweep,
                          int made) {
  // The pace is judged only after this share of the time, so that a slow first sweep does not
  // change the result. Later steps then grow evenly, since a jump would cost annealing its
  // precision.
  constexpr double kTrial = 0.02;
  const double start = time_.seconds();
  const double time = time_.to_fit() - start;
  bool hurried = false;
  checkpoint_.require_no_more(made, plan.sweeps);
  double done = made;
  double share = 0;
  start_from(progress_.share_at(done / plan.all_sweeps()));
  loop({plan.chains, plan.warmup, plan.sweeps - made}, [&](const Sweep& next) {
    const double used = time_.seconds() - start;
    const double by_sweeps = plan.all_sweeps() - done;
    const double by_time = used < kTrial * time ? by_sweeps : done * (time - used) / used;
    hurried |= by_time < by_sweeps;
    share = hurried ? share + (1 - share) / std::clamp(by_time, 1.0, by_sweeps)
                    : (done + 1) / plan.all_sweeps();
    ++done;
    sweep(next.clock, share);
  });
  report_.sweeps += made;
  if (hurried) cut_short();
}

RunReport Run::report() const {
  RunReport report = report_;
  report.seconds = time_.seconds();
  report.resumable = saves_.has_stopped();
  if (report.resumable) report.ending = std::max(report.ending, Ending::time_limit);
  return report;
}

RunReport Run::report(const Plan& done) const {
  RunReport whole = report();
  whole.chains = done.chains;
  whole.warmup = done.warmup;
  whole.sweeps = done.sweeps;
  return whole;
}

}  // namespace heatbath
