#pragma once

#include "kernels/jobs/parameters.hpp"

namespace heatbath {

/// The mean of a parameter's observed draws, or its value if none was observed.
inline double posterior_mean(const Parameter& parameter) {
  if (parameter.draws == 0) return parameter.value;
  return parameter.lowest + Parameter::kUnit * static_cast<double>(parameter.observed) /
                                static_cast<double>(parameter.draws);
}

}  // namespace heatbath
