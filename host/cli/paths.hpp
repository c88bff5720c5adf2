#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace heatbath::cli {

/// A file on the command line, if it was given, with what messages call it.
struct NamedPath {
  std::string_view role;
  std::optional<std::filesystem::path> path;
};

/// Throws InputError if `output` cannot be written, or would replace one of `others`.
void check_output(const NamedPath& output, const std::vector<NamedPath>& others);

}  // namespace heatbath::cli
