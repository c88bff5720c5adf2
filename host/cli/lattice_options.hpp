#pragma once

// The options and the files that `ising` and `potts` share.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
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

/// As check_output(), for a file of one value a site: .npy, or .png for two axes.
void check_lattice_file(const NamedPath& output, std::span<const std::int64_t> shape,
                        std::vector<NamedPath>& others);

/// An 8-bit grey picture of a lattice with two axes.
std::string encode_grey(std::vector<float> values, std::span<const std::int64_t> shape);

}  // namespace heatbath::cli
