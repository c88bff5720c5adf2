#pragma once

// A random walk sees little of a heavy tail, but the density can be asked about it.

#include <vector>

#include "host/chains/chain_field.hpp"

namespace heatbath {

/// A tail that falls no faster than |x|^-power, from `nearest` widths out to 100 times as far.
struct TailKind {
  double power;
  double nearest;
};
inline constexpr TailKind kNoVariance{3.01, 1e4};
inline constexpr TailKind kLongTail{7, 3};  ///< More than a random walk gets to the end of.

/// Whether the density has such a tail along an axis through `centre`. `width` is about that of its
/// bulk.
bool falls_slowly(Backend& backend, const Target& target, const std::vector<double>& centre,
                  int axis, double width, const TailKind& kind);

/// Takes chains into such tails in their right proportion, by steps of one variable at a time from
/// `sizes` up to a thousand times those. It leaves them with the last of those walks.
void fill_tails(Backend& backend, ChainField& field, const std::vector<double>& sizes, int rounds);

}  // namespace heatbath
