#include <algorithm>
#include <cmath>

#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/model/cluster_field.hpp"
#include "host/model/ising_field.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

LatticeRun::Model model_of(const LatticeShape& shape, const Bonds& bonds, Algorithm algorithm) {
  if (algorithm == Algorithm::gibbs) {
    return {shape, kSpinsAWord, 2, bonds.kind() == Bonds::Kind::weights ? 1e-9 : 2e-10};
  }
  if (bonds.kind() != Bonds::Kind::equal) {
    throw InputError("Swendsen-Wang needs couplings that are all equal and positive");
  }
  return {shape, kLabelsAWord, 2, ClusterField::kCoreSecondsAnUpdate};
}

}  // namespace

IsingResult ising(const IsingOptions& options, Run& run) {
  const LatticeShape shape(options.shape, options.boundary != Boundary::open);
  require_between("the field", options.field, -kLargestStrength, kLargestStrength);
  const Bonds bonds(shape, options.couplings, run.seed());
  LatticeRun lattices(run, options, model_of(shape, bonds, options.algorithm));
  const Ensemble& ensemble = lattices.ensemble();

  IsingResult result;
  const auto sample = [&](auto&& field) {
    const Start usual = bonds.kind() == Bonds::Kind::equal
                            ? ferromagnet_start(shape, options.betas, 2 * bonds.strength())
                            : Start::random;
    if (options.start.value_or(usual) == Start::random) field.scatter(run.seed());
    result = {lattices.sample(field), {}};
    const int along = options.field < 0 ? -1 : 1;
    for (std::uint8_t& label : result.corner.labels) label ^= along > 0 ? 1 : 0;
    if (!options.keep_state) return;
    const std::vector<std::uint8_t> against = field.labels(lattices.first_beta(), 0);
    result.state.resize(against.size());
    std::ranges::transform(against, result.state.begin(),
                           [&](int label) { return along * (1 - 2 * label); });
  };
  const double field = std::abs(options.field);
  if (options.algorithm == Algorithm::gibbs) {
    // The bonds are laid out on the host, and then copied.
    Backend& backend = lattices.open_backend(2 * ensemble.row_bytes() * bonds.rows());
    sample(IsingField(backend, ensemble, bonds, field));
  } else {
    Backend& backend = lattices.open_backend(ClusterField::bytes(ensemble));
    sample(ClusterField(backend, ensemble, spin_scale(shape, bonds.strength(), field)));
  }
  result.run = run.report();
  return result;
}

IsingResult ising(const IsingOptions& options) {
  Run run(options.run, backend_choice(options.run));
  return ising(options, run);
}

}  // namespace heatbath
