#pragma once

// The lattice timings that bench-lattice and gpu-check share.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "heatbath/run.hpp"

namespace heatbath::bench {

struct Figures {
  double per_ns = 0;  ///< Updates, or for a ceiling the unit that its name gives.
  std::optional<double> times_baseline;
  std::optional<double> share_of_limit;
  std::string limit;  ///< The ceiling that binds: "Philox" or "memory".
};

/// One row of the table. It first measures any yardstick that it needs and that has not been run.
struct Trial {
  std::string name;  ///< hardware/work
  std::function<Figures()> run;
};

/// The baselines, ceilings and workloads of each device. A workload keeps the best of `repeats`.
std::vector<Trial> trials(const std::vector<RunOptions>& devices, int repeats);

/// Prints rows as they come, under a heading for each kind of hardware.
class Table {
 public:
  void print(const std::string& trial_name, const Figures& figures);

 private:
  std::string hardware_;
};

}  // namespace heatbath::bench
