#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::io {

/// What `decode` makes of the file's bytes. Its InputError gains the file's name.
template <class Decode>
auto decode_file(const std::filesystem::path& path, const Decode& decode) {
  const std::string bytes = read_file(path);
  try {
    return decode(bytes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read '{}': {}", path.string(), error.what()));
  }
}

}  // namespace heatbath::io
