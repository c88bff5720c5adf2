#pragma once

// An ensemble of chains riding with a lattice's sweeps: in other warps of a GPU, or among a CPU's
// tiles. Each result has the bytes of a separate run with its own options' seed. The lattice's
// options choose the device, and its time limit and progress callback serve for both.

#include <utility>

#include "heatbath/ising.hpp"
#include "heatbath/mh.hpp"
#include "heatbath/potts.hpp"

namespace heatbath {

std::pair<IsingResult, MhResult> together(const IsingOptions& lattice, const MhOptions& chains);
std::pair<PottsResult, MhResult> together(const PottsOptions& lattice, const MhOptions& chains);

}  // namespace heatbath
