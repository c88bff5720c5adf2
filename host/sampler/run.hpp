#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "heatbath/process_group.hpp"
#include "heatbath/run.hpp"
#include "host/checkpoint/checkpoint.hpp"
#include "host/sampler/backend_choice.hpp"
#include "host/sampler/batches.hpp"
#include "host/sampler/plan.hpp"
#include "host/sampler/progress.hpp"
#include "host/sampler/run_time.hpp"
#include "host/sampler/saves.hpp"

namespace heatbath {

struct Sweep {
  Clock clock;
  std::optional<Batches::Place> observed;  ///< Empty during the warm-up.
};

/// The options' seed, or a fresh one.
std::uint64_t seed_for(const RunOptions& options);

/// Work that goes along with another job's sweeps, on the same back end.
class Rider {
 public:
  virtual ~Rider() = default;
  [[nodiscard]] virtual Cost cost() const = 0;
  virtual void start(Backend& backend) = 0;

  /// Launches one sweep's share of the work.
  virtual void ride(const Plan& plan) = 0;
};

/// The sweep loop that every job goes through, with its seed, clock, time limit, progress and
/// checkpoint. That is saved between two sweeps of a loop, and at each rest(). A job that resumes
/// must come back to the same loop, and ask only for the sweeps that were left.
///
/// The processes of a group have one seed and one clock, and are cancelled together, so they decide
/// everything alike. In return they must all make the same calls.
class Run {
 public:
  /// Throws InputError for a bad time limit or checkpoint. The clock starts here. Only a job that
  /// can resume has a name.
  Run(const RunOptions& options, BackendChoice choice, const char* job = nullptr);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  [[nodiscard]] Checkpoint& checkpoint() { return checkpoint_; }

  /// Where the job's state is whole, and the job may end: saves it if it has ended or a save is
  /// due.
  void rest(bool is_finished);

  /// For a few sweeps whose state is in no checkpoint: if there is one, nothing stops them.
  void at_one_go(const std::function<void()>& sweeps);

  /// Call it before open_backend().
  void carry(Rider& rider) { rider_ = &rider; }

  /// For a job that shares its work among the processes. open_backend() refuses any other that has
  /// several.
  ProcessGroup& share_out() {
    is_shared_out_ = true;
    return processes_;
  }

  /// Must be called once, before loop(). Throws InputError if the job cannot fit in memory.
  Backend& open_backend(Cost cost);

  [[nodiscard]] std::uint64_t seed() const { return report_.seed; }

  /// Calls `sweep` for the warm-up and then for the observed sweeps. A time limit gives the warm-up
  /// at most a third of the time. However it is cut short, one sweep is observed. The clocks of
  /// a further loop go on from this one's.
  Batches loop(const Plan& plan, const std::function<void(const Sweep&)>& sweep);

  /// A plan's loop in pieces: the warm-up if it is still to come, and then up to so many more
  /// sweeps. Returns how many, which is 0 once the plan is done or the run is over.
  int step(const Plan& plan, int sweeps, const std::function<void(const Sweep&)>& sweep);

  /// For step() alone: goes on from the sweeps in the checkpoint.
  void resume(const Plan& plan);

  /// The time in all the loops so far, those before the checkpoint included.
  [[nodiscard]] double loop_seconds() const { return loop_seconds_; }

  /// A loop for a schedule that must reach its end: `sweep` is told the share of it that is done.
  /// If the time limit would come first, the schedule follows the time instead of the sweeps.
  /// A schedule that resumes has `made` some of them.
  void follow_schedule(const Plan& plan, const std::function<void(const Clock&, double)>& sweep,
                       int made = 0);

  /// For a run of several loops: the share of the whole that will be done at the end of the next.
  void aim_at(double share) { progress_.aim_at(share); }

  /// The share that is done before it, which a run that resumes would not know.
  void start_from(double share) { progress_.start_from(share); }

  /// As aim_at(), for loops that must all be run: the next also ends at that share of the time
  /// limit.
  void allot(double share) {
    aim_at(share);
    allotment_ = {time_.seconds(), share};
  }

  /// Of the time limit, or 0 if there is none for the plan to fit.
  [[nodiscard]] double time_used() const { return time_.seconds() / time_.to_fit(); }

  /// Whether the run was cancelled or its time is up.
  [[nodiscard]] bool is_over() const {
    return report_.ending == Ending::cancelled || saves_.has_stopped() || time_used() >= 1;
  }

  /// The same before a loop that is not the first, whose absence then counts as being cut short.
  bool must_stop();

  /// Says that the time limit has changed the result.
  void cut_short();

  /// For a run that may have left loops out because it was over.
  void cut_short_if_over() {
    if (is_over()) cut_short();
  }

  /// By all the loops so far.
  [[nodiscard]] int sweeps_made() const { return static_cast<int>(sweeps_made_); }

  [[nodiscard]] RunReport report() const;

  /// For a run of several loops, which counts its own effort.
  [[nodiscard]] RunReport report(const Plan& done) const;

 private:
  /// A loop's time: from so many seconds, up to a share of the limit.
  struct Allotment {
    double start = 0;
    double share = 1;
  };

  /// Whether the caller wants the run to end. What the callback throws is passed on after a save.
  bool is_cancelled(double share);

  RunTime time_;
  Allotment allotment_;
  Progress progress_;
  ProcessGroup& processes_;
  bool is_shared_out_ = false;
  BackendChoice choice_;
  std::unique_ptr<Backend> backend_;
  Rider* rider_ = nullptr;
  Checkpoint checkpoint_;
  Saves saves_;
  bool is_at_one_go_ = false;
  RunReport report_;
  std::uint32_t sweeps_made_ = 0;
  double loop_seconds_ = 0;
};

}  // namespace heatbath
