#pragma once

#include "heatbath/run.hpp"

namespace heatbath::bench {

/// Prints the rates of some ensembles, and the time of one riding with a lattice beside that of the
/// two apart. Each is the best of `repeats`.
void print_chain_timings(const RunOptions& run, int repeats);

}  // namespace heatbath::bench
