#include "cli/run_options.hpp"

namespace heatbath::cli {

void add_device_options(Command& command, RunOptions& run) {
  command.choice<Device>(
      "--device", run.device,
      {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
      "Where to run (default: the GPU where it is usable and faster)");
  command.whole("--threads", run.threads, 1, "CPU threads (default: all that the process may use)");

  std::vector<std::pair<std::string, std::string>> sets;
  for (const std::string& set : instruction_sets()) sets.emplace_back(set, set);
  command.choice("--simd", run.simd, sets, "CPU instruction set (default: the first)");
}

void add_run_options(Command& command, RunOptions& run) {
  command.whole("--seed", run.seed, std::uint64_t{0},
                "Repeats a run exactly (default: a fresh one, reported)");
  add_device_options(command, run);
  command.positive("--time-limit", run.time_limit,
                   "Stop after this many seconds and give the result so far");
}

void add_checkpoint_options(Command& command, RunOptions& run) {
  command.path("--checkpoint", run.checkpoint,
               "Save the run in this file, and resume from it if it exists");
  command.positive("--checkpoint-every", run.checkpoint_every,
                   "Seconds from one save to the next (default: 300)");
}

void add_effort_options(Command& command, Effort& effort) {
  command.whole("--chains", effort.chains, 1, "Independent chains");
  command.whole("--warmup", effort.warmup, 0, "Sweeps to discard at the start");
  command.whole("--sweeps", effort.sweeps, 1, "Sweeps after the warm-up; more lower the error");
}

void add_json_flag(Command& command, bool& json) {
  command.flag("--json", json, "Print one JSON object instead of the summary");
}

}  // namespace heatbath::cli
