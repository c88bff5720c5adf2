#pragma once

// Fields of a file, each of which throws InputError if it lies beyond the end.

#include <cstdint>
#include <string_view>

#include "raster.hpp"

namespace heatbath::io {

enum class Endian { little, big };

inline std::string_view slice(std::string_view bytes, std::size_t at, std::size_t size) {
  if (at + size > bytes.size()) throw_damaged();
  return bytes.substr(at, size);
}

inline std::uint32_t number(std::string_view bytes, std::size_t at, std::size_t size,
                            Endian endian) {
  const std::string_view digits = slice(bytes, at, size);
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const char digit = digits[endian == Endian::big ? i : size - 1 - i];
    value = value << 8 | static_cast<std::uint8_t>(digit);
  }
  return value;
}

/// Whether `bytes` began with `prefix`, which is then dropped.
inline bool take_prefix(std::string_view& bytes, std::string_view prefix) {
  if (!bytes.starts_with(prefix)) return false;
  bytes.remove_prefix(prefix.size());
  return true;
}

// Bytes as the C libraries take and give them.
inline const std::uint8_t* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}
inline std::string_view chars(const void* data, std::size_t size) {
  return {static_cast<const char*>(data), size};
}

}  // namespace heatbath::io
