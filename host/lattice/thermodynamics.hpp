#pragma once

#include "heatbath/lattice.hpp"
#include "host/stats/series.hpp"
#include "kernels/jobs/thermal.hpp"

namespace heatbath {

/// The estimates at one temperature, from the observables of ObserveLattices.
LatticeEstimates thermodynamics(const Series& series, const Macrostate& origin, double beta,
                                double sites);

}  // namespace heatbath
