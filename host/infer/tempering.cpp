// Marginals and samples by parallel tempering, on a ladder that is fitted during the warm-up.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/infer/methods.hpp"
#include "host/infer/path.hpp"
#include "host/infer/sample_store.hpp"
#include "host/infer/tallies.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

constexpr double kUsualTolerance = 0.002;
constexpr int kFirstRungs = 8;
constexpr int kFirstRound = 16;
constexpr int kUsualWarmup = 496;

/// The length of path between rungs, at which about half of the swaps are taken.
constexpr double kRungLength = 1;

/// A ladder is of use only if states can cross it often. Twenty round trips take about 160 sweeps
/// for each rung, and a sweep's cost grows with the rungs too.
int most_rungs(const Chainwork& work) {
  if (!work.options.tempering || work.design.is_exact || work.design.ties.easy_beta >= 1) return 1;
  const double core_seconds = std::max(30.0, 2 * work.options.run.time_limit.value_or(0));
  const int sweeps = work.sweeps_in(core_seconds, work.design.whole_groups(1), 0);
  const auto rungs = static_cast<int>(std::sqrt(sweeps / 160.0));
  return rungs < 4 ? 1 : std::min(rungs, 256);
}

class Tempering {
 public:
  explicit Tempering(const Chainwork& work)
      : work_(work),
        run_(work.run),
        most_rungs_(most_rungs(work)),
        plan_(work.plan({most_rungs_ > 1 ? kMaxLanes : 64, default_warmup(), 2000})),
        field_(work.open(plan_.chains, std::min(most_rungs_, 2 * kFirstRungs), plan_.sweeps)),
        tallies_(field_, work.design.problem),
        store_(field_, work.options.samples) {}

  Inference sample() {
    const double start_seconds = run_.report().seconds;
    warm_up();
    SampledMarginals found = work_.options.effort.sweeps ? observe_as_told() : observe_enough();
    if (found.draws == 0) throw work_.found_nothing();

    Inference result = work_.result(field_, start_seconds, observed_ - tallies_.forgotten());
    result.doubt = doubt_of(found, std::max(tolerance(), kUsualTolerance) * 2);
    result.samples = store_.samples(tallies_.forgotten());
    result.marginals = std::move(found.means);
    result.errors = std::move(found.errors);
    result.sampling->error = found.error;
    result.sampling->rhat = found.rhat;
    result.sampling->betas = field_.betas();
    result.sampling->swap_rates = field_.swap_rates();
    result.sampling->round_trips = found.round_trips;
    return result;
  }

 private:
  [[nodiscard]] double tolerance() const {
    return work_.options.tolerance.value_or(kUsualTolerance);
  }
  [[nodiscard]] int rungs() const { return static_cast<int>(field_.betas().size()); }

  [[nodiscard]] int default_warmup() const {
    if (const auto sweeps = work_.options.effort.sweeps)
      return std::clamp(*sweeps / 4, kFirstRound, Plan::kMaxSweeps);
    if (most_rungs_ == 1) return 3 * kFirstRound;
    return work_.uses_all_time() ? Plan::kMaxSweeps / 8 : kUsualWarmup;
  }

  void advance(int sweeps, bool is_observed) {
    run_.loop({plan_.chains, 0, sweeps}, [&](const Sweep& sweep) {
      // The very first sweep scatters the chains.
      field_.sweep(sweep.clock, sweep.clock.sweep == 0 && !is_observed ? 0 : 1);
      if (rungs() > 1 || work_.design.ties.has_zeros) field_.weigh(1.0 / sweeps);
      if (rungs() > 1) field_.swap(sweep.clock);
      if (!is_observed) return;
      tallies_.add();
      store_.offer();
      ++observed_;
    });
    if (is_observed) tallies_.mark();
  }

  /// Rounds of doubling length. The ladder and the penalty change after each but the last.
  void warm_up() {
    const Path first = Path::geometric(work_.design.ties.easy_beta, 1);
    if (most_rungs_ > 1) field_.set_betas(first.ladder(std::min(kFirstRungs, most_rungs_)));
    run_.aim_at(0);
    advance(1, false);
    for (int round = kFirstRound, left = plan_.warmup - 1; left > 0 && !run_.is_over();
         round *= 2) {
      const int sweeps = left < 2 * round ? left : round;
      advance(sweeps, false);
      left -= sweeps;
      if (left == 0 || run_.time_used() > 1.0 / 8) break;
      if (field_.stiffen() && !work_.options.effort.warmup && !work_.options.effort.sweeps) {
        left += round;
      }
      if (rungs() > 1) fit_ladder(round > 2 * kFirstRound);
    }
  }

  void fit_ladder(bool is_reliable) {
    const std::vector<double> sums = field_.take_sums();
    std::vector<double> energies(rungs());
    for (int rung = 0; rung < rungs(); ++rung) {
      energies[rung] = mean_of(std::span(sums).subspan(rung * plan_.chains, plan_.chains));
    }
    const Path path(field_.betas(), energies);
    const double wanted = 1 + std::ceil(path.length() / kRungLength);
    if (wanted > (is_reliable ? 1.5 : 3) * most_rungs_) return field_.set_betas({1});
    const int count =
        static_cast<int>(std::min<double>(wanted, std::min(most_rungs_, 2 * rungs())));
    require_memory(work_.design.cost(1.0 * count * plan_.chains, 1).bytes);
    field_.set_betas(path.ladder(count));
  }

  SampledMarginals observe_as_told() {
    const int stretch = std::min(ceil_div(plan_.sweeps, 8), Tallies::kMostSweepsUnmarked);
    do {
      const int sweeps = std::min(stretch, plan_.sweeps - observed_);
      run_.aim_at(1.0 * (observed_ + sweeps) / plan_.sweeps);
      advance(sweeps, true);
    } while (observed_ < plan_.sweeps && !run_.is_over());
    return tallies_.marginals();
  }

  /// The first quarter of all the sweeps counts as warm-up.
  SampledMarginals observe_enough() {
    constexpr int kLeastSweeps = 256;
    const int warmup = run_.sweeps_made();
    const int least = std::max(kLeastSweeps, 8 * ceil_div(work_.options.samples, plan_.chains));
    const int most =
        work_.options.run.time_limit
            ? Plan::kMaxSweeps
            : work_.sweeps_in(Chainwork::kPatientCoreSeconds, 1.0 * rungs() * plan_.chains, least);
    for (double share = 0;;) {
      run_.aim_at(share);
      advance(std::clamp(observed_ / 4, kFirstRound, Tallies::kMostSweepsUnmarked), true);
      tallies_.forget(run_.sweeps_made() / 4 - warmup);
      if (run_.is_over() || observed_ >= most) return tallies_.marginals();
      if (work_.uses_all_time() || observed_ < least) continue;
      SampledMarginals found = tallies_.marginals();
      if (found.draws == 0) continue;
      if (!doubt_of(found, tolerance())) return found;
      const double by_error = std::min(std::pow(tolerance() / found.mean_unrest, 2), 0.9);
      share = std::min(std::max({share, by_error, 1.0 * observed_ / most}), 1.0);
    }
  }

  [[nodiscard]] std::optional<std::string> doubt_of(const SampledMarginals& found,
                                                    double most_error) const {
    constexpr double kMostRhat = 1.05;
    constexpr double kLeastRoundTrips = 4;
    constexpr double kWorstOverMean = 10;
    if (found.rhat > kMostRhat) {
      return fmt::format("the chains disagree: R-hat is {:.2f} at the worst variable", found.rhat);
    }
    if (rungs() > 1 && found.round_trips < kLeastRoundTrips) {
      return fmt::format("only {:.2g} states a chain have crossed the tempering ladder",
                         found.round_trips);
    }
    if (work_.options.effort.sweeps && !run_.is_over()) return std::nullopt;
    if (found.mean_unrest > most_error || found.worst_unrest > kWorstOverMean * most_error) {
      return fmt::format("the marginals are still uncertain by {:.2g}, and by {:.2g} at the worst",
                         found.mean_unrest, found.worst_unrest);
    }
    return std::nullopt;
  }

  const Chainwork& work_;
  Run& run_;
  int most_rungs_;
  Plan plan_;
  GraphField field_;
  Tallies tallies_;
  SampleStore store_;
  int observed_ = 0;
};

}  // namespace

Inference sample_marginals(const Chainwork& work) { return Tempering(work).sample(); }

}  // namespace heatbath
