#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "heatbath/run.hpp"

namespace heatbath::cli {

/// A file on the command line, if it was given, with what messages call it.
struct NamedPath {
  std::string_view role;
  std::optional<std::filesystem::path> path;
};

/// Throws InputError if `output` has none of the `extensions` (if any are listed), cannot be
/// written, or would replace one of `others`, which it then joins.
void check_output(const NamedPath& output, const std::vector<std::string_view>& extensions,
                  std::vector<NamedPath>& others);

/// The same for --report.
void check_page(const std::optional<std::filesystem::path>& page, std::vector<NamedPath>& others);

/// The same for --checkpoint. It also refuses a --checkpoint-every without one.
void check_checkpoint(const RunOptions& run, std::vector<NamedPath>& others);

/// For an option that takes a word or a file: `text` as a path, unless it looks like a word.
std::filesystem::path file_named(const std::string& text, std::string_view expected);

}  // namespace heatbath::cli
