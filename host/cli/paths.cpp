#include "cli/paths.hpp"

#include <fmt/format.h>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

void check_output(const NamedPath& output, const std::vector<NamedPath>& others) {
  if (!output.path) return;
  for (const NamedPath& other : others) {
    if (other.path && same_file(*output.path, *other.path)) {
      throw InputError(fmt::format("{} and {} are the same file, '{}'", output.role, other.role,
                                   output.path->string()));
    }
  }
  check_writable(*output.path);
}

}  // namespace heatbath::cli
