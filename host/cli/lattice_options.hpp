#pragma once

// The options and the files that `ising` and `potts` share.

#include <filesystem>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "cli/paths.hpp"
#include "heatbath/lattice.hpp"

namespace heatbath::cli {

struct LatticeOutputs {
  std::optional<std::filesystem::path> state;
  std::optional<std::filesystem::path> page;
  bool json = false;
};

/// From --beta on. --shape and the model's own options are left to the command.
void add_lattice_options(Command& command, LatticeOptions& options, LatticeOutputs& outputs);

/// Checks the paths against `others`, adds them to those, and has the run keep what they need.
void prepare_outputs(const LatticeOutputs& outputs, LatticeOptions& options,
                     std::vector<NamedPath>& others);

}  // namespace heatbath::cli
