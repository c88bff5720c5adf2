#pragma once

#include "host/infer/methods.hpp"

namespace heatbath {

/// Replaces the coldest states of every other chain, up to 8 of them, with states of low energy.
///
/// Chains that cool from disorder all miss a mode that wins only in the cold, such as a hub's other
/// state or an ordered phase. These are built greedily, the most strongly pulled variables first
/// and partly by chance. Where one lands in such a mode and stays, the chains disagree.
void plant_seeds(const Chainwork& work, GraphField& field);

/// Plants them, and lets all the chains settle for some sweeps.
void settle_seeds(const Chainwork& work, GraphField& field, int sweeps, double coldness);

}  // namespace heatbath
