#pragma once

#include <span>

namespace heatbath {

/// Whether either tail of draws that are worth `ess` independent ones falls as x^(-1 / shape) with
/// a shape above 1/2, so that there is no variance. False below 100 effective draws.
bool has_heavy_tail(std::span<const double> sorted, double ess);

}  // namespace heatbath
