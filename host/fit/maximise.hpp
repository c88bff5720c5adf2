#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host/fit/family.hpp"

namespace heatbath {

/// A concave function of the weights, in nats, which also fills in its gradient.
using Objective = std::function<double(std::span<const double>, std::span<double>)>;

/// Moves `weights` to the peak of the objective less the problem's penalty, by L-BFGS. After each
/// evaluation it asks `goes_on(evaluations)`; if not, it leaves the best so far and returns false.
bool maximise(const Problem& problem, const Objective& objective, std::vector<double>& weights,
              const std::function<bool(int)>& goes_on);

}  // namespace heatbath
