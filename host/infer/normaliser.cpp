// log Z. Annealed importance sampling goes as far as chains mix by themselves. Beyond that they
// would freeze in the wrong proportions, so a tempering ladder bridges the rest.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "host/checkpoint/archive.hpp"
#include "host/infer/importance.hpp"
#include "host/infer/ladder.hpp"
#include "host/infer/seeds.hpp"
#include "host/infer/tempering.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

constexpr double kUsualTolerance = 0.01;
constexpr int kAnnealedChains = 128;
constexpr int kLeastSweeps = 1000;

/// Z needs less of each variable than its marginals do.
constexpr double kMostRhat = 1.2;

/// In natural logarithms.
double tolerance_of(const Chainwork& work) {
  return work.options.tolerance.value_or(kUsualTolerance) * std::numbers::ln10;
}

int annealed_chains(const Chainwork& work) { return work.plan({kAnnealedChains, 0, 1}).chains; }

void set_answer(const Chainwork& work, double top, const LogRatio& log_z, Inference& result) {
  if (std::isinf(log_z.mean)) throw work.found_nothing();
  result.log10_z = (top + log_z.mean) / std::numbers::ln10;
  const double error = log_z.error / std::numbers::ln10;
  result.sampling->error = error;
  if (!result.doubt && error > work.most_error(kUsualTolerance)) {
    result.doubt = fmt::format("log10 Z is still uncertain by {:.2g}", error);
  }
}

/// The least energy that planted seeds keep after some sweeps.
double energy_of_seeds(const Chainwork& work, GraphField& field) {
  constexpr int kSweeps = 16;
  if (work.design.ties.are_loose) return HUGE_VAL;
  settle_seeds(work, field, kSweeps, 1);
  field.weigh(0);
  return std::ranges::min(field.energies());
}

Inference by_annealing_alone(const Chainwork& work, GraphField field) {
  const bool may_end = !work.options.effort.sweeps && !work.uses_all_time();
  double seeds = HUGE_VAL;
  const auto describe = [&](const Archive& archive) { archive.value("energy", seeds); };
  if (!work.run.checkpoint().keep("seeds", describe)) {
    work.run.at_one_go([&] { seeds = energy_of_seeds(work, field); });
  }
  Importance importance(work, field, 1, work.most_sweeps(field.chains(), kLeastSweeps));
  importance.run(may_end ? tolerance_of(work) : -1, 1);
  work.rest(/*is_finished=*/true);
  const Importance::Round& round = importance.last();
  Inference result = work.result(
      field.updates(), {field.chains(), work.run.sweeps_made() - round.sweeps, round.sweeps});
  result.doubt = importance.doubt();
  const std::vector<double> ends = field.energies();
  if (seeds < std::ranges::min(ends) - 3 * std::sqrt(variance_of(ends)) - 10) {
    result.doubt = "the model has a mode of low energy that annealing does not reach";
  }
  result.sampling->ess = round.ess;
  set_answer(work, field.top(), round.log_z, result);
  return result;
}

Inference with_bridges(const Chainwork& work, Tempering& chains, GraphField annealed) {
  const GraphField& field = chains.field();
  annealed.set_penalty(field.penalty());
  const int most = work.most_sweeps(4.0 * annealed.chains(), kLeastSweeps);
  Importance importance(work, annealed, field.betas().front(), most);
  importance.run(tolerance_of(work) / 2, 0.4);
  const LogRatio start = importance.last().log_z;

  constexpr double kCoreSecondsARead = 1e-4;
  Bridges bridges(field,
                  work.sweeps_in(kCoreSecondsARead, 1.0 * chains.rungs() * field.chains(), 1));
  work.run.checkpoint().keep("bridges", [&](const Archive& archive) { bridges.describe(archive); });
  const auto progress = [&] {
    const double error = bridges.estimate(chains.tallies().forgotten()).error;
    const double allowed = tolerance_of(work) * std::sqrt(0.75);
    const bool is_enough =
        error <= allowed && !chains.doubt_of(chains.tallies().marginals(), kMostRhat);
    return is_enough ? 1 : share_done(error, allowed);
  };
  chains.observe([&] { bridges.offer(); }, progress);
  work.rest(/*is_finished=*/true);

  const LogRatio rest = bridges.estimate(chains.tallies().forgotten());
  const SampledMarginals found = chains.tallies().marginals();
  Inference result = chains.result(found, annealed.updates());
  result.doubt = importance.doubt();
  if (!result.doubt) result.doubt = chains.doubt_of(found, kMostRhat);
  result.sampling->ess = importance.last().ess;
  set_answer(work, field.top(), {start.mean + rest.mean, std::hypot(start.error, rest.error)},
             result);
  return result;
}

}  // namespace

Inference sample_normaliser(const Chainwork& work) {
  if (most_rungs(work) == 1) {
    return by_annealing_alone(work,
                              work.open(annealed_chains(work), 1,
                                        work.options.effort.sweeps.value_or(10 * kLeastSweeps)));
  }
  Tempering chains(work);
  chains.warm_up();
  GraphField annealed(chains.field().backend(), work.design, annealed_chains(work),
                      chains.field().processes());
  return chains.rungs() == 1 ? by_annealing_alone(work, std::move(annealed))
                             : with_bridges(work, chains, std::move(annealed));
}

}  // namespace heatbath
