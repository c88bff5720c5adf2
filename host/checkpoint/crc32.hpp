#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace heatbath {

/// zlib's CRC-32. With that of some bytes as `crc`, it gives that of those and then these.
inline std::uint32_t crc32_of(std::span<const std::byte> bytes, std::uint32_t crc = 0) {
  // Table k has the remainder of a byte with k zeros after it, so 8 bytes can go at once.
  static const auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> remainders{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t rest = byte;
      for (auto& table : remainders) {
        for (int bit = 0; bit < 8; ++bit) rest = rest >> 1 ^ (rest & 1) * 0xEDB88320;
        table[byte] = rest;
      }
    }
    return remainders;
  }();
  crc = ~crc;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data(), 8);
    word ^= crc;
    crc = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) crc ^= tables[7 - i][word >> 8 * i & 255];
  }
  for (const std::byte byte : bytes) {
    crc = crc >> 8 ^ tables[0][(crc ^ static_cast<std::uint8_t>(byte)) & 255];
  }
  return ~crc;
}

}  // namespace heatbath
