#pragma once

// Where a job runs.

#include <functional>
#include <memory>

#include "heatbath/process_group.hpp"
#include "heatbath/run.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// Roughly what a job will take.
struct Cost {
  double core_seconds;
  double sweeps;  ///< Over which that time is spread.
  double bytes;
  double gpu_seconds = 0;  ///< The least, where the work suits a GPU less than most.
};

/// Throws InputError if the machine has less.
void require_memory(double bytes);

/// Supplies the back end for a job.
using BackendChoice = std::function<std::unique_ptr<Backend>(const Cost&)>;

/// The choice that the options ask for. Throws InputError if they are out of range.
BackendChoice backend_choice(const RunOptions& options);

/// The most CPU threads that the options allow. Throws InputError if they are out of range.
int threads_for(const RunOptions& options);

/// The options' group, or that of this process alone.
ProcessGroup& processes_of(const RunOptions& options);

}  // namespace heatbath
