#pragma once

// What `inspect` and `infer` share.

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <filesystem>
#include <string>
#include <type_traits>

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

/// Of indices or of chances, which are finite.
template <class Value>
std::string as_json(const Lists<Value>& lists) {
  std::string text = "[";
  std::array<char, 32> digits;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    text += i == 0 ? "[" : ",[";
    for (const Value value : lists[i]) {
      if (text.back() != '[') text += ',';
      text.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr);
      if (std::is_floating_point_v<Value> && (value == 0 || value == 1)) text += ".0";
    }
    text += ']';
  }
  text += ']';
  return text;
}

}  // namespace heatbath::cli
