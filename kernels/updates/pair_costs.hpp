#pragma once

#include <array>

#include "kernels/jobs/potts.hpp"
#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Float linear_cost(Float difference, float cap) { return min(abs(difference), cap); }
HB_INLINE Float quadratic_cost(Float difference, float cap) {
  return min(difference * difference, cap);
}

HB_INLINE Float pair_cost(const PairCost& pair, Bits a, Bits b) {
  if (pair.form == PairCost::Form::table) {
    return gather(pair.table, as_int(a) * pair.row_length + as_int(b));
  }
  const Float difference = to_float(as_int(a - b));
  return pair.form == PairCost::Form::quadratic ? quadratic_cost(difference, pair.cap)
                                                : linear_cost(difference, pair.cap);
}

/// Adds V(first + k, other) to costs[k]. Past the last label that is anything.
HB_INLINE void add_pair_costs(const PairCost& pair, int first, Bits other,
                              std::array<Float, PairCost::kRowStep>& costs) {
  const auto add = [&](const auto& cost_of) {
    HB_UNROLL
    for (int k = 0; k < PairCost::kRowStep; ++k) costs[k] += cost_of(k);
  };
  const Float difference = to_float(as_int(other) - first);
  if (pair.form == PairCost::Form::quadratic) {
    add([&](int k) { return quadratic_cost(difference - static_cast<float>(k), pair.cap); });
  } else if (pair.form != PairCost::Form::table) {
    add([&](int k) { return linear_cost(difference - static_cast<float>(k), pair.cap); });
  } else if (pair.row_length == 8) {
    add([&](int k) { return one_of_eight(pair.table + 8 * k, other); });
  } else {
    const Int row = as_int(other) * pair.row_length + first;
    add([&](int k) { return gather(pair.table + k, row); });
  }
}

}  // namespace heatbath::HB_LANES
