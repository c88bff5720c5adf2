#include <algorithm>
#include <cmath>
#include <optional>

#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/lattice/marginals.hpp"
#include "host/model/cluster_field.hpp"
#include "host/model/label_field.hpp"
#include "host/stats/series.hpp"

namespace heatbath {
namespace {

constexpr auto kSampling = LabelField::Use::sampling;

double core_seconds(const LabelModel& model, const PottsOptions& options) {
  check_betas(options.betas);
  if (options.algorithm == Algorithm::gibbs) {
    return LabelField::core_seconds(model, std::ranges::max(options.betas), kSampling);
  }
  if (model.has_unary() || model.form() != PairCost::Form::potts) {
    throw InputError("Swendsen-Wang needs the Potts cost and no unary costs");
  }
  return ClusterField::kCoreSecondsAnUpdate;
}

bool is_plain(const LabelModel& model) {
  return !model.has_unary() && model.form() == PairCost::Form::potts;
}

/// Chains that start alike would agree on marginals that they have not explored.
Start start_of(const LabelModel& model, const PottsOptions& options) {
  if (!is_plain(model) || options.keep_marginals) return options.start.value_or(Start::random);
  return options.start.value_or(ferromagnet_start(model.shape(), options.betas, 1));
}

/// Two batches of stuck chains may agree by chance, so the error is at least that of the labels'
/// mix over all the chains. A plain model's marginals are known, and so is their error.
void judge_marginals(const LabelModel& model, PottsResult& result) {
  if (!result.marginal_error) return;
  const Estimate& mix = result.estimates.front().label_mix;
  double& error = *result.marginal_error;
  error = std::fmax(error, mix.error);
  if (is_plain(model)) {
    double squares = 0;
    for (const float share : result.marginals) squares += std::pow(share - 1.0 / model.labels(), 2);
    error = std::sqrt(squares / static_cast<double>(model.shape().sites()));
  }
  constexpr double kLeastDraws = 20;
  result.marginals_converged = std::sqrt(kLeastDraws) * error <= result.marginal_spread &&
                               (std::isnan(mix.rhat) || is_supported(mix));
}

PottsResult sample(LatticeRun& lattices, LatticeField& field, const PottsOptions& options) {
  std::optional<Marginals> marginals;
  if (options.keep_marginals) {
    marginals.emplace(field, lattices.first_beta(), field.scale().labels,
                      ceil_div(lattices.plan().sweeps, options.measure_every));
  }
  PottsResult result;
  static_cast<LatticeResult&>(result) = lattices.sample(field, [&] {
    if (marginals) marginals->add();
  });
  if (marginals) marginals->give(result);
  if (options.keep_state) result.state = field.labels(lattices.first_beta(), 0);
  return result;
}

}  // namespace

PottsResult potts(const PottsOptions& options, Run& run) {
  const LabelModel model(options);
  LatticeRun lattices(run, options,
                      {model.shape(), kLabelsAWord, model.labels(), core_seconds(model, options),
                       options.keep_marginals});
  const Ensemble& ensemble = lattices.ensemble();
  const double marginals = options.keep_marginals ? Marginals::bytes(ensemble, model.labels()) : 0;
  const Start start = start_of(model, options);

  PottsResult result;
  if (options.algorithm == Algorithm::gibbs) {
    Backend& backend = lattices.open_backend(marginals + LabelField::bytes(ensemble, model));
    LabelField field(backend, ensemble, model, kSampling, start, run.seed());
    result = sample(lattices, field, options);
  } else {
    Backend& backend = lattices.open_backend(marginals + ClusterField::bytes(ensemble));
    ClusterField field(backend, ensemble, energy_scale(model));
    if (start == Start::random) field.scatter(run.seed());
    result = sample(lattices, field, options);
  }
  judge_marginals(model, result);
  result.shape = model.lengths();
  result.states = model.labels();
  result.run = run.report();
  return result;
}

PottsResult potts(const PottsOptions& options) {
  Run run(options.run, backend_choice(options.run));
  return potts(options, run);
}

}  // namespace heatbath
