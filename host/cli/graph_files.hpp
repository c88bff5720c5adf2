#pragma once

// What `inspect` and `infer` share.

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "cli/report.hpp"
#include "heatbath/error.hpp"
#include "heatbath/graph.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

/// `parse(text)` of a file, whose name is put before any InputError.
auto parse_file(const std::filesystem::path& path, const auto& parse) {
  const std::string text = read_file(path);
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("'{}', {}", path.string(), error.what()));
  }
}

template <class Value>
Json as_json(const Lists<Value>& sets) {
  Json lists = Json::array();
  for (std::size_t i = 0; i < sets.size(); ++i) lists.emplace_back(sets[i]);
  return lists;
}

}  // namespace heatbath::cli
