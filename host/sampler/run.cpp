#include "host/sampler/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

#include "heatbath/error.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {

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

Run::Run(const RunOptions& options, BackendChoice choice)
    : options_(options), choice_(std::move(choice)) {
  if (options.time_limit) require_positive("the time limit", *options.time_limit);
  report_.seed = seed_for(options);
}

Backend& Run::open_backend(Cost cost) {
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
  const double limit =
      allotted_ * options_.time_limit.value_or(std::numeric_limits<double>::infinity());
  const double start = seconds();
  double last_look = start;
  std::uint32_t sweeps_a_look = 1;
  std::uint32_t next_look = 1;

  int warmup = plan.warmup;
  int sweeps = plan.sweeps;
  Batches batches(sweeps);
  for (std::uint32_t done = 0; batches.total() < sweeps;) {
    const bool warm = done >= static_cast<std::uint32_t>(warmup);
    if (rider_ != nullptr) rider_->ride(plan);
    sweep({{seed(), sweeps_made_++}, warm ? std::optional(batches.add()) : std::nullopt});
    if (++done != next_look || batches.total() == sweeps) continue;

    backend_->wait();
    const double now = seconds();
    if (now - std::exchange(last_look, now) < kLookSeconds) sweeps_a_look *= 2;
    next_look += sweeps_a_look;

    const double share =
        std::max(std::lerp(start_share_, end_share_, done / (1.0 * warmup + sweeps)),
                 std::min(allotted_ * now / limit, 1.0));
    const bool cancelled = options_.progress && !options_.progress(share);
    const bool ends = cancelled || now >= limit;
    if (ends) sweeps = std::max(batches.total(), 1);
    if (ends || now - allotted_at_ >= (limit - allotted_at_) / 3)
      warmup = std::min(warmup, static_cast<int>(done));
    if (cancelled) report_.ending = Ending::cancelled;
  }
  backend_->wait();
  loop_seconds_ += seconds() - start;
  if (report_.ending != Ending::cancelled) {
    if (warmup < plan.warmup || sweeps < plan.sweeps) report_.ending = Ending::time_limit;
    if (options_.progress) options_.progress(std::clamp(time_used(), end_share_, 1.0));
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
  const int made = loop({plan.chains, before.sweeps == 0 ? plan.warmup : 0, sweeps}, sweep).total();
  report_.warmup += before.warmup;
  report_.sweeps += before.sweeps;
  return made;
}

bool Run::must_stop() {
  if (sweeps_made_ == 0 || !is_over()) return false;
  if (report_.ending == Ending::finished) report_.ending = Ending::time_limit;
  return true;
}

void Run::follow_schedule(const Plan& plan,
                          const std::function<void(const Clock&, double)>& sweep) {
  // The pace is judged only after this share of the time, so that a slow first sweep does not
  // change the result. Later steps then grow evenly, since a jump would cost annealing its
  // precision.
  constexpr double kTrial = 0.02;
  const double start = seconds();
  const double time = options_.time_limit.value_or(std::numeric_limits<double>::infinity()) - start;
  bool hurried = false;
  double done = 0;
  double share = 0;
  loop(plan, [&](const Sweep& next) {
    const double used = seconds() - start;
    const double by_sweeps = plan.all_sweeps() - done;
    const double by_time = used < kTrial * time ? by_sweeps : done * (time - used) / used;
    hurried |= by_time < by_sweeps;
    share = hurried ? share + (1 - share) / std::clamp(by_time, 1.0, by_sweeps)
                    : (done + 1) / plan.all_sweeps();
    ++done;
    sweep(next.clock, share);
  });
  if (hurried && report_.ending == Ending::finished) report_.ending = Ending::time_limit;
}

double Run::time_used() const { return options_.time_limit ? seconds() / *options_.time_limit : 0; }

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
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace heatbath
