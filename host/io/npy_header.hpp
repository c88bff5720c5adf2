#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heatbath {

/// What a NumPy file says before its values.
struct NpyHeader {
  std::string type;  ///< A byte order, a kind and a size in bytes, such as "<f4".
  bool column_major = false;
  std::vector<std::int64_t> shape;
};

/// Parses the header and drops it from `bytes`. Throws InputError if there is no whole header.
NpyHeader take_npy_header(std::string_view& bytes);

std::string encode_npy_header(const NpyHeader& header);

/// Throws InputError if an extent is negative, or if those that are not 0 multiply past 2^63 - 1.
std::size_t count_values(std::span<const std::int64_t> shape);

}  // namespace heatbath
