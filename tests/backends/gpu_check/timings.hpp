#pragma once

#include <optional>

#include "host/sampler/run.hpp"

namespace heatbath {

struct TimingOptions {
  int repeats = 3;
  std::optional<double> megapixels;  ///< 1 and then 16 when empty.
};

/// Prints the measured rate of each kernel and of denoise(), on square pictures.
void print_timings(const BackendChoice& choice, const TimingOptions& options);

}  // namespace heatbath
