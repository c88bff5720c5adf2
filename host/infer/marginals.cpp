#include "host/infer/marginals.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

constexpr double kUsualTolerance = 0.002;

std::optional<std::string> doubt_of(const Tempering& chains, const SampledMarginals& found,
                                    double most_error) {
  constexpr double kMostRhat = 1.05;
  constexpr double kWorstOverMean = 10;
  if (auto doubt = chains.doubt_of(found, kMostRhat)) return doubt;
  if (found.mean_unrest > most_error || found.worst_unrest > kWorstOverMean * most_error) {
    return fmt::format("the marginals are still uncertain by {:.2g}, and by {:.2g} at the worst",
                       found.mean_unrest, found.worst_unrest);
  }
  return std::nullopt;
}

}  // namespace

MarginalChains::MarginalChains(const Chainwork& work)
    : work_(work), chains_(work), store_(chains_.field(), work.options.samples) {
  work.run.checkpoint().keep("samples",
                             [this](const Archive& archive) { store_.describe(archive); });
}

int MarginalChains::step(int sweeps) {
  if (is_done_ || (chains_.observed() > 0 && work_.run.must_stop())) return 0;
  const double tolerance = work_.options.tolerance.value_or(kUsualTolerance);
  const auto progress = [&] {
    const SampledMarginals found = chains_.tallies().marginals();
    if (found.draws == 0) return 0.0;
    return doubt_of(chains_, found, tolerance) ? share_done(found.mean_unrest, tolerance) : 1;
  };
  const int first = chains_.observed();
  chains_.warm_up();
  is_done_ = chains_.observe([&] { store_.offer(); }, progress, store_.least_sweeps(), sweeps);
  work_.rest(is_done_);
  return chains_.observed() - first;
}

Inference MarginalChains::result() const {
  SampledMarginals found = chains_.tallies().marginals();
  if (found.draws == 0) throw work_.found_nothing();
  Inference result = chains_.result(found);
  result.doubt = doubt_of(chains_, found, work_.most_error(kUsualTolerance));
  result.samples = store_.samples(chains_.tallies().forgotten());
  result.marginals = std::move(found.means);
  result.errors = std::move(found.errors);
  result.sampling->error = found.error;
  result.sampling->rhat = found.rhat;
  return result;
}

}  // namespace heatbath
