#pragma once

#include <variant>

#include "kernels/jobs/lattice.hpp"
#include "kernels/jobs/parameters.hpp"
#include "kernels/jobs/photo.hpp"
#include "kernels/jobs/spins.hpp"
#include "kernels/jobs/summaries.hpp"

namespace heatbath {

/// Everything that a back end can launch. A job is plain data that splits into `tiles()`
/// independent tiles; its rule, in kernels/updates, says how to work one.
using Job = std::variant<StartPhoto, DrawLabels, DrawPixels, SummarizePhoto, DrawSpins,
                         SummarizeSpins, InDimensions<DrawLattice, 1>, InDimensions<DrawLattice, 2>,
                         InDimensions<DrawLattice, 3>, InDimensions<DrawPlainLattice, 2>,
                         InDimensions<CountLattice, 1>, InDimensions<CountLattice, 2>,
                         InDimensions<CountLattice, 3>>;

}  // namespace heatbath
