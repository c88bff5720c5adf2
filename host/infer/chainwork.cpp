#include <algorithm>

#include "host/infer/methods.hpp"

namespace heatbath {

Plan Chainwork::plan(const Plan& defaults) const {
  Plan plan = defaults.with(options.effort);
  plan.chains = design.whole_groups(plan.chains);
  return plan;
}

int Chainwork::sweeps_in(double core_seconds, double replicas, int least) const {
  const double sweeps = core_seconds / design.cost(replicas, 1).core_seconds;
  return static_cast<int>(std::clamp<double>(sweeps, least, Plan::kMaxSweeps));
}

int Chainwork::most_sweeps(double replicas, int least) const {
  return options.effort.sweeps.value_or(
      options.run.time_limit ? Plan::kMaxSweeps : sweeps_in(kPatientCoreSeconds, replicas, least));
}

double Chainwork::most_error(double usual_tolerance) const {
  if (options.effort.sweeps && run.report({}).ending == Ending::finished) return HUGE_VAL;
  return 2 * std::max(options.tolerance.value_or(0), usual_tolerance);
}

GraphField Chainwork::open(int chains, int betas, int sweeps) const {
  const double replicas = 1.0 * chains * betas;
  if (uses_all_time()) sweeps = sweeps_in(*options.run.time_limit, replicas, 1);
  ProcessGroup& processes = run.share_out();
  const Cost own = design.cost(replicas / processes.place().size, sweeps);
  return {run.open_backend(own), design, chains, processes};
}

void Chainwork::rest(bool is_finished) const {
  run.rest(is_finished);
  run.cut_short_if_over();
}

Inference Chainwork::result(double updates, const Plan& done) const {
  Inference result{.run = run.report(done)};
  result.sampling = {.colours = static_cast<int>(design.passes.front().size()),
                     .largest_block = design.largest_block,
                     .updates_per_ns = 1e-9 * updates / run.loop_seconds()};
  return result;
}

Error Chainwork::found_nothing() const {
  return Error{std::string("the chains found no assignment of a weight above 0: either ") +
               impossible(options).what() + ", or they need more time"};
}

}  // namespace heatbath
