#pragma once

// The rule of each job is an overload `work(job, tile, team)`. A team is the lanes that share a
// tile: one CUDA block, or the vector of one CPU thread. It offers:
//
//   for_each(n, body)   calls body(i) so that the lanes i, i + 1, ... cover [0, n); n is a multiple
//                       of kMaxLanes, and the same i goes to the same lane every time
//   sync()              makes the team's writes so far visible to all of its lanes
//   scratch<T>()        the team's own fast memory, uninitialised
//   add(total, tally)   adds the tallies of all the lanes to a total that tiles share
//   kRoom               the most bytes of scratch: at least 48 KiB
//   kTakesTurns         whether for_each() makes its calls one after another, and not all at once

#include "kernels/updates/blocks.hpp"
#include "kernels/updates/clique_labels.hpp"
#include "kernels/updates/clusters.hpp"
#include "kernels/updates/evidence.hpp"
#include "kernels/updates/ising.hpp"
#include "kernels/updates/label_counts.hpp"
#include "kernels/updates/metropolis.hpp"
#include "kernels/updates/noise.hpp"
#include "kernels/updates/pixels.hpp"
#include "kernels/updates/potts.hpp"
#include "kernels/updates/quadratic.hpp"
#include "kernels/updates/spins.hpp"
#include "kernels/updates/summaries.hpp"
#include "kernels/updates/tempering.hpp"
#include "kernels/updates/thermal.hpp"
