#include "host/lattice/thermodynamics.hpp"

#include <array>
#include <cmath>

namespace heatbath {
namespace {

/// The energy and |m| less their origins, the squares of those, and m^2 and m^4 less their origins.
enum Observable { energy, energy_squared, size, size_squared, second_moment, fourth_moment };

double square(double x) { return x * x; }

}  // namespace

Thermodynamics::Thermodynamics(const LatticeShape& shape, double beta, double field, int chains)
    : sites_(static_cast<double>(shape.sites())),
      bonds_(static_cast<double>(shape.bonds())),
      beta_(beta),
      field_(field),
      series_(chains, kObservables) {}

Thermodynamics::State Thermodynamics::per_site(const LatticeCounts& counts) const {
  const double spin_sum = 2 * static_cast<double>(counts.up_spins) - sites_;
  const double bond_sum = bonds_ - 2 * static_cast<double>(counts.broken_bonds);
  return {-(bond_sum + field_ * spin_sum) / sites_, std::abs(spin_sum) / sites_};
}

void Thermodynamics::add(std::span<const LatticeCounts> counts) {
  if (!origin_) origin_ = per_site(counts.front());
  const double origin_squared = square(origin_->abs_magnetization);
  draws_.clear();
  for (const LatticeCounts& chain : counts) {
    const State state = per_site(chain);
    const double e = state.energy - origin_->energy;
    const double m = state.abs_magnetization - origin_->abs_magnetization;
    const double m2 = square(state.abs_magnetization);
    draws_.insert(draws_.end(),
                  {e, e * e, m, m * m, m2 - origin_squared, m2 * m2 - square(origin_squared)});
  }
  series_.add(draws_);
}

IsingEstimates Thermodynamics::estimates() const {
  using Gradient = std::array<double, kObservables>;
  const auto mean_of = [&](Observable observable, double origin) {
    Gradient gradient{};
    gradient[observable] = 1;
    return series_.estimate(origin + series_.mean(observable), gradient);
  };
  const auto variance_of = [&](Observable observable, Observable squared, double factor) {
    Gradient gradient{};
    gradient[observable] = -2 * factor * series_.mean(observable);
    gradient[squared] = factor;
    return series_.estimate(factor * (series_.mean(squared) - square(series_.mean(observable))),
                            gradient);
  };
  const State origin = origin_.value();
  const double m2 = square(origin.abs_magnetization) + series_.mean(second_moment);
  const double m4 = square(square(origin.abs_magnetization)) + series_.mean(fourth_moment);
  Gradient binder{};
  binder[second_moment] = 2 * m4 / (3 * m2 * m2 * m2);
  binder[fourth_moment] = -1 / (3 * m2 * m2);

  IsingEstimates result{
      .beta = beta_,
      .energy = mean_of(energy, origin.energy),
      .abs_magnetization = mean_of(size, origin.abs_magnetization),
      .specific_heat = variance_of(energy, energy_squared, beta_ * beta_ * sites_),
      .susceptibility = variance_of(size, size_squared, beta_ * sites_),
      .binder = series_.estimate(1 - m4 / (3 * m2 * m2), binder),
      .converged = false};
  result.converged = is_supported(result.energy) && is_supported(result.abs_magnetization);
  return result;
}

}  // namespace heatbath
