#pragma once

#include "cli/page.hpp"
#include "heatbath/fit.hpp"

namespace heatbath::cli {

/// The graph, shaded by the samples, and the first of the potentials.
void add_model(Page& page, const FactorGraph& model, const Samples& samples);

}  // namespace heatbath::cli
