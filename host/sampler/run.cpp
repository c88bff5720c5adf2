#include "host/sampler/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

#include "heatbath/error.hpp"
#include "host/checkpoint/archive.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/one_process.hpp"

namespace heatbath {
namespace {

std::optional<std::string> checkpoint_of(const RunOptions& options, const char* job) {
  require_positive("the time between checkpoints", options.checkpoint_every);
  if (options.checkpoint && job == nullptr) {
    throw InputError("this job cannot be resumed, so it takes no checkpoint");
  }
  return options.checkpoint;
}

/// Whether the progress callback of any process returns false.
bool is_refused(const RunOptions& options, double share) {
  const bool by_own = options.progress && !options.progress(share);
  return processes_of(options).greatest(by_own ? 1 : 0) > 0;
}

}  // namespace

ProcessGroup& processes_of(const RunOptions& options) {
  return options.processes != nullptr ? *options.processes : one_process();
}

std::uint64_t seed_for(const RunOptions& options) {
  if (options.seed) return *options.seed;
  // 53 bits, so that a reported seed survives a JSON reader that holds numbers as doubles.
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(0, (std::uint64_t{1} << 53) - 1)(device);
}

Plan Plan::with(const Effort& effort) const {
  return {in_range("chains", effort.chains.value_or(chains), 1, kMaxChains),
          in_range("warmup", effort.warmup.value_or(warmup), 0, kMaxSweeps),
          in_range("sweeps", effort.sweeps.value_or(sweeps), 1, kMaxSweeps)};
}

void require_memory(double bytes) {
  const auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (bytes > memory) {
    throw InputError(fmt::format("this job needs {:.1f} GiB of memory, and the machine has {:.1f}",
                                 bytes * 0x1p-30, memory * 0x1p-30));
  }
}

Run::Run(const RunOptions& options, BackendChoice choice, const char* job)
    : options_(options),
      processes_(processes_of(options)),
      choice_(std::move(choice)),
      checkpoint_(checkpoint_of(options, job), processes_) {
  if (options.time_limit) require_positive("the time limit", *options.time_limit);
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
  if (is_loaded) sweeps_saved_ = sweeps_made_;
}

void Run::rest(bool is_finished) {
  if (is_finished) return save();
  save_if_due(/*is_cancelled=*/false);
}

void Run::at_one_go(const std::function<void()>& sweeps) {
  is_at_one_go_ = static_cast<bool>(checkpoint_);
  sweeps();
  is_at_one_go_ = false;
}

bool Run::is_cancelled(double share) try {
  is_unwanted_ = is_unwanted_ || is_refused(options_, share);
  return is_unwanted_;
} catch (...) {
  save();
  throw;
}

void Run::save_if_due(bool is_cancelled) {
  if (!checkpoint_ || is_stopped_) return;
  const bool ends = is_cancelled || seconds() >= options_.time_limit.value_or(HUGE_VAL);
  if (ends || seconds() - saved_at_ >= options_.checkpoint_every) save();
  is_stopped_ = ends;
  if (ends) report_.ending = Ending::time_limit;
}

void Run::save() {
  if (!checkpoint_ || is_stopped_ || sweeps_saved_ == sweeps_made_) return;
  checkpoint_.save();
  sweeps_saved_ = sweeps_made_;
  saved_at_ = seconds();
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
  const double limit = allotted_ * time_to_fit();
  double last_look = seconds();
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
    const double now = seconds();
    loop_seconds_ += now - last_look;
    if (now - std::exchange(last_look, now) < kLookSeconds) sweeps_a_look *= 2;
    next_look += sweeps_a_look;

    const double share =
        std::max(std::lerp(start_share_, end_share_, done / (1.0 * warmup + sweeps)),
                 std::min(allotted_ * now / limit, 1.0));
    const bool cancelled = is_cancelled(share);
    save_if_due(cancelled);
    // The time of a save is neither sampling nor a sign of slow sweeps.
    last_look = std::max(last_look, saved_at_);
    const bool ends = cancelled || is_stopped_ || now >= limit;
    if (ends) sweeps = std::max(batches.total(), 1);
    if (ends || now - allotted_at_ >= (limit - allotted_at_) / 3)
      warmup = std::min(warmup, static_cast<int>(done));
    if (cancelled) report_.ending = Ending::cancelled;
  }
  backend_->wait();
  loop_seconds_ += seconds() - last_look;
  if (report_.ending != Ending::cancelled) {
    if (warmup < plan.warmup || sweeps < plan.sweeps) report_.ending = Ending::time_limit;
    // This loop is whole, so a refusal here stops only what would follow.
    is_unwanted_ = is_unwanted_ || is_refused(options_, std::clamp(time_used(), end_share_, 1.0));
  }
  start_share_ = end_share_;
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
  if (is_unwanted_) {
    save_if_due(/*is_cancelled=*/true);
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
  const double start = seconds();
  const double time = time_to_fit() - start;
  bool hurried = false;
  checkpoint_.require_no_more(made, plan.sweeps);
  double done = made;
  double share = 0;
  start_from(std::lerp(start_share_, end_share_, done / plan.all_sweeps()));
  loop({plan.chains, plan.warmup, plan.sweeps - made}, [&](const Sweep& next) {
    const double used = seconds() - start;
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

double Run::time_used() const { return seconds() / time_to_fit(); }

double Run::time_to_fit() const {
  return checkpoint_ ? HUGE_VAL : options_.time_limit.value_or(HUGE_VAL);
}

RunReport Run::report() const {
  RunReport report = report_;
  report.seconds = seconds();
  return report;
}

RunReport Run::report(const Plan& done) const {
  RunReport whole = report();
  whole.chains = done.chains;
  whole.warmup = done.warmup;
  whole.sweeps = done.sweeps;
  if (whole.ending == Ending::finished && is_over()) whole.ending = Ending::time_limit;
  return whole;
}

double Run::seconds() const {
  const std::chrono::duration<double> own = std::chrono::steady_clock::now() - start_;
  return processes_.greatest(own.count());
}

}  // namespace heatbath
