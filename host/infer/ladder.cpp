#include "host/infer/ladder.hpp"

#include <algorithm>
#include <cmath>

#include "host/infer/tallies.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {
namespace {

/// A ladder starts with so many, and is not trimmed to fewer.
constexpr int kFewRungs = 8;

}  // namespace

Path measured_path(GraphField& field) {
  const std::vector<double> sums = field.take_sums();
  const std::size_t chains = field.chains();
  std::vector<double> energies(field.betas().size());
  for (std::size_t rung = 0; rung < energies.size(); ++rung) {
    energies[rung] = mean_of(std::span(sums).subspan(rung * chains, chains));
  }
  return {field.betas(), energies};
}

/// A ladder is of use only if states can cross it often. Twenty round trips take about 160 sweeps
/// for each rung, and a sweep's cost grows with the rungs too.
int most_rungs(const Chainwork& work) {
  if (!work.options.tempering || !work.design.may_hide_modes()) return 1;
  const double core_seconds =
      std::max(Chainwork::kPatientCoreSeconds, 2 * work.options.run.time_limit.value_or(0));
  const int sweeps = work.sweeps_in(core_seconds, work.design.whole_groups(1), 0);
  const auto rungs = static_cast<int>(std::sqrt(sweeps / 160.0));
  return rungs < kFewRungs ? 1 : rungs;
}

void Ladder::start() {
  if (most_rungs_ == 1) return;
  field_.set_betas(Path::geometric(work_.design.ties.easy_beta, 1).ladder(kFewRungs));
}

/// At a distance of 1 about half of the swaps are taken.
void Ladder::fit(bool is_reliable) {
  const Path path = measured_path(field_);
  const double wanted = 1 + std::ceil(path.length());
  if (!(wanted <= (is_reliable ? 1.5 : 3) * most_rungs_)) return field_.set_betas({1});
  const int count = std::min({static_cast<int>(wanted), most_rungs_, 2 * rungs()});
  const double own_replicas = 1.0 * count * field_.chains() / field_.processes().place().size;
  require_memory(work_.design.cost(own_replicas, 1).bytes);
  field_.set_betas(path.ladder(count));
}

int Ladder::trim() {
  constexpr int kHalfSweeps = 32;
  constexpr double kMostRhat = 1.2;
  // A mode that no chain is in would not show, so a good part of the ladder always stays.
  const int most_dropped = std::min(rungs() - kFewRungs, 2 * rungs() / 3);
  if (most_dropped <= 0) return 0;
  std::vector<Tallies> tallies;
  tallies.reserve(most_dropped);
  for (int rung = 1; rung <= most_dropped; ++rung) {
    tallies.emplace_back(field_, work_.design.problem, rung);
  }
  for (int half = 0; half < 2; ++half) {
    work_.run.loop({field_.chains(), 0, kHalfSweeps}, [&](const Sweep& sweep) {
      field_.sweep(sweep.clock);
      std::ranges::for_each(tallies, &Tallies::add);
    });
    std::ranges::for_each(tallies, &Tallies::mark);
  }
  const auto is_slow = [](const Tallies& rung) { return rung.marginals().rhat > kMostRhat; };
  const auto dropped = std::ranges::find_if(tallies, is_slow) - tallies.begin();
  field_.set_betas({field_.betas().begin() + dropped, field_.betas().end()});
  return 2 * kHalfSweeps;
}

}  // namespace heatbath
