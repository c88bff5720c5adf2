#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "host/lattice/lattice_facts.hpp"
#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/model/cluster_field.hpp"
#include "host/model/ising_field.hpp"
#include "host/model/kept_array.hpp"
#include "host/sampler/sampler_of.hpp"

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

class IsingChains {
 public:
  static constexpr const char* kJob = "ising";

  IsingChains(const IsingOptions& options, Run& run)
      : options_(options),
        run_(run),
        shape_(options.shape, options.boundary != Boundary::open),
        bonds_(shape_, options.couplings, run.seed(), threads_for(options.run)),
        lattices_(run, options, model_of(shape_, bonds_, options.algorithm)) {
    require_between("the field", options.field, -kLargestStrength, kLargestStrength);
    require_spins(run.checkpoint(), shape_, bonds_, options.field);
    const Ensemble& ensemble = lattices_.ensemble();
    const double field = std::abs(options.field);
    const double kept = kept_bytes(options.keep_state, options.state_sink, shape_.sites());
    if (options.algorithm == Algorithm::gibbs) {
      // For a GPU the bonds are laid out on the host, and then copied.
      Backend& backend = lattices_.open_backend(2 * ensemble.row_bytes() * bonds_.rows(), kept);
      start(std::make_unique<IsingField>(backend, ensemble, bonds_, field));
    } else {
      Backend& backend = lattices_.open_backend(ClusterField::bytes(ensemble), kept);
      start(std::make_unique<ClusterField>(backend, ensemble,
                                           spin_scale(shape_, bonds_.strength(), field)));
    }
  }

  int step(int sweeps) { return lattices_.step(sweeps); }

  [[nodiscard]] IsingResult result() const {
    IsingResult result{lattices_.result(), {}};
    const int along = options_.field < 0 ? -1 : 1;
    for (std::uint8_t& label : result.corner.labels) label ^= along > 0 ? 1 : 0;
    if (options_.keep_state) {
      const auto sink = sink_or(options_.state_sink, result.state, shape_.sites());
      lattices_.field().give_labels(lattices_.first_beta(), 0, [&](auto against) {
        std::vector<std::int8_t> spins(against.size());
        std::ranges::transform(against, spins.begin(),
                               [=](int label) { return along * (1 - 2 * label); });
        sink(spins);
      });
    }
    result.run = run_.report();
    return result;
  }

 private:
  template <class Field>
  void start(std::unique_ptr<Field> field) {
    const Start usual = bonds_.kind() == Bonds::Kind::equal
                            ? ferromagnet_start(shape_, options_.betas, 2 * bonds_.strength())
                            : Start::random;
    if (options_.start.value_or(usual) == Start::random) field->scatter(run_.seed());
    lattices_.start(std::move(field));
  }

  const IsingOptions& options_;
  Run& run_;
  LatticeShape shape_;
  Bonds bonds_;
  LatticeRun lattices_;
};

}  // namespace

std::unique_ptr<Sampler<IsingResult>> make_sampler(const IsingOptions& options) {
  return std::make_unique<SamplerOf<IsingChains, IsingOptions>>(options);
}

IsingResult ising(const IsingOptions& options, Run& run) {
  return result_of(IsingChains(options, run));
}

IsingResult ising(const IsingOptions& options) {
  Run run(options.run, backend_choice(options.run), IsingChains::kJob);
  return ising(options, run);
}

}  // namespace heatbath
