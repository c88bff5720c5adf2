#pragma once

// A random walk sees little of a heavy tail, but the density can be asked about it.

#include <vector>

#include "host/chains/chain_field.hpp"

namespace heatbath {

/// Whether the density falls no faster than |x|^-3, and so has no variance, along an axis through
/// `centre`. `width` is about that of its bulk.
bool falls_slowly(Backend& backend, const Target& target, const std::vector<double>& centre,
                  int axis, double width);

/// Takes chains into such tails in their right proportion, by steps of one variable at a time from
/// `sizes` up to a thousand times those. It leaves them with the last of those walks.
void fill_tails(Backend& backend, ChainField& field, const std::vector<double>& sizes, int rounds);

}  // namespace heatbath
