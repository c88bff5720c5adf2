#include "cli/paths.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

void check_output(const NamedPath& output, const std::vector<std::string_view>& extensions,
                  std::vector<NamedPath>& others) {
  if (!output.path) return;
  if (!extensions.empty() && std::ranges::count(extensions, extension_of(*output.path)) == 0) {
    std::string known = fmt::format("{}", fmt::join(extensions, ", "));
    if (extensions.size() > 1) known.replace(known.rfind(','), 1, " or");
    throw InputError(
        fmt::format("{} must end in {}, not '{}'", output.role, known, output.path->string()));
  }
  for (const NamedPath& other : others) {
    if (other.path && same_file(*output.path, *other.path)) {
      throw InputError(fmt::format("{} and {} are the same file, '{}'", output.role, other.role,
                                   output.path->string()));
    }
  }
  check_writable(*output.path);
  others.push_back(output);
}

void check_page(const std::optional<std::filesystem::path>& page, std::vector<NamedPath>& others) {
  check_output({"--report", page}, {".html", ".htm"}, others);
}

void check_checkpoint(const RunOptions& run, std::vector<NamedPath>& others) {
  if (!run.checkpoint && run.checkpoint_every != RunOptions().checkpoint_every) {
    throw InputError("--checkpoint-every needs --checkpoint");
  }
  check_output({"--checkpoint", run.checkpoint}, {}, others);
}

std::filesystem::path file_named(const std::string& text, std::string_view expected) {
  if (text.find_first_of("./") == std::string::npos) {
    throw InputError(fmt::format("must be {}, not '{}'", expected, text));
  }
  return text;
}

}  // namespace heatbath::cli
