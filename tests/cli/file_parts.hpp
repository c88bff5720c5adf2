#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>

#include "scratch.hpp"

namespace heatbath::test {

inline std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

inline std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// Puts a chunk after the header.
inline std::string with_chunk(std::string png, const std::string& type, const std::string& data) {
  constexpr std::size_t kEndOfHeader = 33;
  return png.insert(kEndOfHeader, chunk(type, data));
}

inline std::string exif(char orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0\0\0\0\0"s;
}

}  // namespace heatbath::test
