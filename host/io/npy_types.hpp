#pragma once

#include <cstddef>
#include <string_view>

#include "npy_header.hpp"

namespace heatbath {

/// One of NumPy's number types.
struct NpyType {
  std::string_view name;  ///< A kind and a size, such as "f4".
  std::size_t size;
  bool fits_a_float;
  double (*load)(const char* bytes, bool big_endian);

  /// Little-endian, rounded and clipped. Null for the types that C++ lacks.
  void (*store)(double value, char* bytes);
};

/// The name may start with a byte order. Throws InputError unless it is a type of real numbers.
const NpyType& npy_type(std::string_view name);

struct NpyContents {
  NpyHeader header;
  const NpyType& type;
  bool big_endian;
  std::string_view data;
};

/// Throws InputError unless the bytes are one whole array.
NpyContents npy_contents(std::string_view bytes);

}  // namespace heatbath
