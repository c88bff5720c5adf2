#include "host/lattice/thermodynamics.hpp"

#include <algorithm>
#include <array>

namespace heatbath {
namespace {

using enum ObserveLattices::Observable;
using Gradient = std::array<double, ObserveLattices::kObservables>;

double square(double x) { return x * x; }

Gradient along(int observable) {
  Gradient gradient{};
  gradient[observable] = 1;
  return gradient;
}

Estimate variance_of(const Series& series, int observable, int squared, double factor) {
  Gradient gradient{};
  gradient[observable] = -2 * factor * series.mean(observable);
  gradient[squared] = factor;
  return series.estimate(factor * (series.mean(squared) - square(series.mean(observable))),
                         gradient);
}

Estimate binder_of(const Series& series, double origin) {
  const double m2 = square(origin) + 2 * origin * series.mean(order) + series.mean(order_squared);
  const double m4 = square(square(origin)) + series.mean(fourth_moment);
  Gradient gradient{};
  gradient[order_squared] = 2 * m4 / (3 * m2 * m2 * m2);
  gradient[order] = 2 * origin * gradient[order_squared];
  gradient[fourth_moment] = -1 / (3 * m2 * m2);
  return series.estimate(1 - m4 / (3 * m2 * m2), gradient);
}

std::vector<Trace> traces_of(const Series& series, const Macrostate& origin) {
  constexpr int kTracedChains = 4;
  const auto trace = [&](int chain, int observable, double offset) {
    std::vector<double> means = series.trace(chain, along(observable));
    for (double& mean : means) mean += offset;
    return means;
  };
  std::vector<Trace> traces(std::min(series.chains(), kTracedChains));
  for (int chain = 0; chain < std::ssize(traces); ++chain) {
    traces[chain] = {trace(chain, energy, origin.energy), trace(chain, order, origin.order)};
  }
  return traces;
}

}  // namespace

LatticeEstimates thermodynamics(const Series& series, const Macrostate& origin, double beta,
                                double sites) {
  const Estimate mean_energy = series.estimate(origin.energy + series.mean(energy), along(energy));
  const Estimate mean_order = series.estimate(origin.order + series.mean(order), along(order));
  return {.beta = beta,
          .energy = mean_energy,
          .abs_magnetization = mean_order,
          .specific_heat = variance_of(series, energy, energy_squared, beta * beta * sites),
          .susceptibility = variance_of(series, order, order_squared, beta * sites),
          .binder = binder_of(series, origin.order),
          .converged = is_supported(mean_energy) && is_supported(mean_order),
          .label_mix = series.estimate(origin.mix + series.mean(mix), along(mix)),
          .traces = traces_of(series, origin),
          .trace_step = series.batch_size()};
}

}  // namespace heatbath
