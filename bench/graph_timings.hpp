#pragma once

#include "heatbath/run.hpp"

namespace heatbath::bench {

/// Prints the rates at which infer() samples some graphs while it counts their marginals. Each is
/// the best of `repeats`.
void print_graph_timings(const RunOptions& run, int repeats);

}  // namespace heatbath::bench
