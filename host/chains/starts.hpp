#pragma once

#include <cstdint>
#include <vector>

#include "host/chains/target.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// Throws InputError unless the point has every variable and a finite log density.
void check_start(Backend& backend, const Target& target, const std::vector<double>& start);

/// So many points of finite log density, on both sides of the target's centre and up to 128 spreads
/// from it, or farther if need be. Throws InputError if it finds none.
std::vector<double> dispersed_starts(Backend& backend, const Target& target, int count,
                                     std::uint64_t seed);

}  // namespace heatbath
