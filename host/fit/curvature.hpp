#pragma once

#include "host/fit/family.hpp"

namespace heatbath {

/// About the largest eigenvalue of the features' correlations in the samples, and at least 1. That
/// is the likelihood's greatest curvature at its peak, with each weight in units of 1 / its spread.
double greatest_curvature(const Problem& problem, const RowsView& rows);

}  // namespace heatbath
