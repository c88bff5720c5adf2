#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "host/lattice/lattice_facts.hpp"
#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/lattice/marginals.hpp"
#include "host/model/cluster_field.hpp"
#include "host/model/kept_array.hpp"
#include "host/model/label_field.hpp"
#include "host/sampler/sampler_of.hpp"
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
void judge_marginals(const LabelModel& model, const Marginals::Spreads& spreads,
                     PottsResult& result) {
  result.marginal_spread = spreads.of_a_draw;
  result.marginal_error = spreads.between_batches;
  if (!result.marginal_error) return;
  const Estimate& mix = result.estimates.front().label_mix;
  double& error = *result.marginal_error;
  error = is_plain(model) ? spreads.from_even : std::fmax(error, mix.error);
  constexpr double kLeastDraws = 20;
  result.marginals_converged = std::sqrt(kLeastDraws) * error <= result.marginal_spread &&
                               (std::isnan(mix.rhat) || is_supported(mix));
}

class PottsChains {
 public:
  static constexpr const char* kJob = "potts";

  PottsChains(const PottsOptions& options, Run& run)
      : options_(options),
        run_(run),
        model_(options),
        lattices_(run, options,
                  {model_.shape(), kLabelsAWord, model_.labels(), core_seconds(model_, options),
                   options.keep_marginals}) {
    Checkpoint& checkpoint = run.checkpoint();
    require_labels(checkpoint, model_);
    checkpoint.require("marginals", options.keep_marginals ? "on" : "off");
    lattices_.start(open_field());
    if (!options.keep_marginals) return;
    marginals_.emplace(lattices_.field(), lattices_.first_beta(), model_.labels(),
                       ceil_div(lattices_.plan().sweeps, options.measure_every));
    checkpoint.keep("marginals", [this](const Archive& archive) { marginals_->describe(archive); });
  }

  int step(int sweeps) {
    return lattices_.step(sweeps, [&] {
      if (marginals_) marginals_->add();
    });
  }

  [[nodiscard]] PottsResult result() {
    PottsResult result;
    static_cast<LatticeResult&>(result) = lattices_.result();
    const std::int64_t sites = model_.shape().sites();
    if (marginals_) {
      const auto sink = sink_or(options_.marginals_sink, result.marginals, sites * model_.labels());
      judge_marginals(model_, marginals_->give(sink), result);
    }
    if (options_.keep_state) {
      lattices_.field().give_labels(lattices_.first_beta(), 0,
                                    sink_or(options_.state_sink, result.state, sites));
    }
    result.shape = model_.lengths();
    result.states = model_.labels();
    result.run = run_.report();
    return result;
  }

 private:
  std::unique_ptr<LatticeField> open_field() {
    const Ensemble& ensemble = lattices_.ensemble();
    const double marginals =
        options_.keep_marginals ? Marginals::bytes(ensemble, model_.labels()) : 0;
    const std::int64_t sites = model_.shape().sites();
    const double kept =
        kept_bytes(options_.keep_state, options_.state_sink, sites) +
        kept_bytes(options_.keep_marginals, options_.marginals_sink, sites * model_.labels());
    const Start start = start_of(model_, options_);
    if (options_.algorithm == Algorithm::gibbs) {
      Backend& backend =
          lattices_.open_backend(marginals + LabelField::bytes(ensemble, model_), kept);
      return std::make_unique<LabelField>(backend, ensemble, model_, kSampling, start, run_.seed());
    }
    Backend& backend = lattices_.open_backend(marginals + ClusterField::bytes(ensemble), kept);
    auto field = std::make_unique<ClusterField>(backend, ensemble, energy_scale(model_));
    if (start == Start::random) field->scatter(run_.seed());
    return field;
  }

  const PottsOptions& options_;
  Run& run_;
  LabelModel model_;
  LatticeRun lattices_;
  std::optional<Marginals> marginals_;
};

}  // namespace

std::unique_ptr<Sampler<PottsResult>> make_sampler(const PottsOptions& options) {
  return std::make_unique<SamplerOf<PottsChains, PottsOptions>>(options);
}

PottsResult potts(const PottsOptions& options, Run& run) {
  return result_of(PottsChains(options, run));
}

PottsResult potts(const PottsOptions& options) {
  Run run(options.run, backend_choice(options.run), PottsChains::kJob);
  return potts(options, run);
}

}  // namespace heatbath
