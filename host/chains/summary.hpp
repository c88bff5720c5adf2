#pragma once

#include "heatbath/mh.hpp"
#include "host/chains/target.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// From the result's draws, sets its variables and its verdict.
void summarize(Backend& backend, const Target& target, int superchains, MhResult& result);

}  // namespace heatbath
