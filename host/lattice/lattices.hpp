#pragma once

// The lattice functions of the public API, on a back end of the caller's choice.

#include "heatbath/ising.hpp"
#include "heatbath/potts.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

Labelling best_labelling(const PottsOptions& options, BackendChoice choice);

/// As a part of the caller's run, whose options stand in for those in `options`.
IsingResult ising(const IsingOptions& options, Run& run);
PottsResult potts(const PottsOptions& options, Run& run);

}  // namespace heatbath
