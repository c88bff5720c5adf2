#pragma once

// The options that mean the same on every command.

#include "cli/command.hpp"
#include "heatbath/run.hpp"

namespace heatbath::cli {

/// --device, --threads and --simd: where the work runs, which never changes its result.
void add_device_options(Command& command, RunOptions& run);

/// Those, with --seed and --time-limit.
void add_run_options(Command& command, RunOptions& run);

/// --checkpoint and --checkpoint-every.
void add_checkpoint_options(Command& command, RunOptions& run);

/// --chains, --warmup and --sweeps.
void add_effort_options(Command& command, Effort& effort);

void add_json_flag(Command& command, bool& json);

}  // namespace heatbath::cli
