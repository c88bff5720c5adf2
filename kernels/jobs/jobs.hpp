#pragma once

#include <variant>

#include "kernels/jobs/ising.hpp"
#include "kernels/jobs/noise.hpp"
#include "kernels/jobs/parameters.hpp"
#include "kernels/jobs/photo.hpp"
#include "kernels/jobs/potts.hpp"
#include "kernels/jobs/quadratic.hpp"
#include "kernels/jobs/spins.hpp"
#include "kernels/jobs/summaries.hpp"
#include "kernels/jobs/tables.hpp"
#include "kernels/jobs/tempering.hpp"
#include "kernels/jobs/thermal.hpp"

namespace heatbath {

/// Everything that a back end can launch. A job is plain data that splits into `tiles()`
/// independent tiles; its rule, in kernels/updates, says how to work one.
using Job =
    std::variant<DrawLabels, DrawColourLabels, WeighData, DrawPixels, DrawNoise, SummarizePhoto,
                 DrawSpins, SummarizeSpins, DrawIsing<2>, DrawIsing<4>, DrawIsing<6>,
                 DrawWeightedIsing, CountIsing, DrawPotts, DrawByCost, WeighCosts, DrawClusters,
                 CountPotts, TallyLabels, ObserveLattices, SwapReplicas, DrawQuadratic<4>,
                 DrawQuadratic<8>, DrawBlocks, WeighTables, ObserveReplicas, TallyReplicas>;

}  // namespace heatbath
