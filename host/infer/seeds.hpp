#pragma once

#include <cstdint>

#include "host/infer/graph_field.hpp"

namespace heatbath {

/// Replaces the coldest states of every other chain, up to 8 of them, with states of low energy.
///
/// Chains that cool from disorder all miss a mode that wins only in the cold, such as a hub's other
/// state or an ordered phase. These are built greedily, the most strongly pulled variables first
/// and partly by chance. Where one lands in such a mode and stays, the chains disagree.
void plant_seeds(const SweepDesign& design, GraphField& field, std::uint64_t seed);

}  // namespace heatbath
