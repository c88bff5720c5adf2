#pragma once

#include <cstdint>
#include <optional>

#include "heatbath/mh.hpp"
#include "host/chains/chain_field.hpp"
#include "host/chains/draw_store.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// An ensemble from its options to its result, in a loop of its own or riding in another's.
class ChainRun final : public Rider {
 public:
  /// Throws InputError for a bad option. `may_be_cut` says whether the run might end early.
  ChainRun(const MhOptions& options, std::uint64_t seed, bool may_be_cut);

  /// Call it first, if at all. Throws InputError if there are too few chains.
  void share_among(ProcessGroup& processes) { share_ = {processes, plan_.chains}; }

  [[nodiscard]] Cost cost() const override;

  /// Places the chains and fixes their proposal. Throws InputError for a bad density or start.
  void start(Backend& backend) override;

  /// As start(), unless the checkpoint has the chains, or is of another run and is refused.
  void start_or_resume(Backend& backend, Checkpoint& checkpoint);

  void ride(const Plan& plan) override;

  /// Takes the warm-up if it is still to come, and then up to so many steps or one more, in the
  /// run's own loop. Returns how many.
  int step(Run& run, int steps);

  /// Takes any steps that a ride has left, unless it was cut short.
  void finish_ride(Ending ending);

  /// Of the steps so far, which took `seconds`.
  [[nodiscard]] MhResult result(const RunReport& report, double seconds);

 private:
  void allocate(Backend& backend);
  void place();
  StepCounts pool();
  void require_facts(Checkpoint& checkpoint);
  void take_steps(Run& run, int end);
  [[nodiscard]] ChainJob warm_up(int steps);
  [[nodiscard]] ChainJob sample(int steps);
  [[nodiscard]] Walk given_walk() const;
  [[nodiscard]] bool is_dispersed() const;
  [[nodiscard]] int superchains() const;
  [[nodiscard]] int steps_a_launch() const;

  const MhOptions& options_;
  Target target_;
  std::uint64_t seed_;
  bool may_be_cut_;
  Plan plan_;
  int slots_;
  ChainShare share_;
  Backend* backend_ = nullptr;
  std::optional<ChainField> field_;
  std::optional<DrawStore> draws_;
  int warmed_ = 0;
  int sampled_ = 0;
};

/// The effort that the options ask for. Throws InputError for a value out of range.
Plan chain_plan(const Effort& effort, int usual_chains, int usual_steps);

}  // namespace heatbath
