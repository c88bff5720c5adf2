#pragma once

#include "heatbath/ising.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// ising(), on a back end of the caller's choice.
IsingResult ising(const IsingOptions& options, BackendChoice choice);

}  // namespace heatbath
