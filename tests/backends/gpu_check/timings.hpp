#pragma once

#include <optional>

#include "heatbath/run.hpp"

namespace heatbath {

enum class Subject { pictures, lattices, chains, graphs };

struct TimingOptions {
  std::optional<Subject> only;
  int repeats = 3;
  std::optional<double> megapixels;  ///< 1 and then 16 when empty.
};

/// Prints the measured rate of each kernel and of denoise(), on square pictures, and then those of
/// the lattices, the chains and the graphs.
void print_timings(const RunOptions& run, const TimingOptions& options);

}  // namespace heatbath
