#include <fmt/format.h>

#include <algorithm>

#include "host/infer/sample_store.hpp"
#include "host/infer/tempering.hpp"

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

Inference sample_marginals(const Chainwork& work) {
  const double tolerance = work.options.tolerance.value_or(kUsualTolerance);
  Tempering chains(work);
  SampleStore store(chains.field(), work.options.samples);
  const auto progress = [&] {
    const SampledMarginals found = chains.tallies().marginals();
    if (found.draws == 0) return 0.0;
    return doubt_of(chains, found, tolerance) ? share_done(found.mean_unrest, tolerance) : 1;
  };
  chains.warm_up();
  chains.observe([&] { store.offer(); }, progress, store.least_sweeps());

  SampledMarginals found = chains.tallies().marginals();
  if (found.draws == 0) throw work.found_nothing();
  Inference result = chains.result(found);
  result.doubt = doubt_of(chains, found, work.most_error(kUsualTolerance));
  result.samples = store.samples(chains.tallies().forgotten());
  result.marginals = std::move(found.means);
  result.errors = std::move(found.errors);
  result.sampling->error = found.error;
  result.sampling->rhat = found.rhat;
  return result;
}

}  // namespace heatbath
