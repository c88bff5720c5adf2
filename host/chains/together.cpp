#include "heatbath/together.hpp"

#include "host/chains/chain_run.hpp"
#include "host/lattice/lattices.hpp"

namespace heatbath {
namespace {

template <class Options, class Result>
std::pair<Result, MhResult> carry(Result (*sample)(const Options&, Run&), const Options& lattice,
                                  const MhOptions& chains) {
  Run run(lattice.run, backend_choice(lattice.run));
  ChainRun riders(chains, seed_for(chains.run), lattice.run.time_limit || lattice.run.progress);
  run.carry(riders);
  Result result = sample(lattice, run);
  riders.finish_ride(run.report().ending);
  MhResult draws = riders.result(run.report(), run.report().seconds);
  draws.run.seconds = run.report().seconds;
  return {std::move(result), std::move(draws)};
}

}  // namespace

std::pair<IsingResult, MhResult> together(const IsingOptions& lattice, const MhOptions& chains) {
  return carry(ising, lattice, chains);
}

std::pair<PottsResult, MhResult> together(const PottsOptions& lattice, const MhOptions& chains) {
  return carry(potts, lattice, chains);
}

}  // namespace heatbath
