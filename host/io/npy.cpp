#include <fmt/format.h>

#include <bit>

#include "heatbath/image.hpp"

namespace heatbath {

std::string encode_npy(const Picture& picture) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view kMagicAndVersion{"\x93NUMPY\x01\x00", 8};
  // NumPy starts the data on a multiple of 64 bytes; any description here fits before byte 128.
  constexpr std::size_t kDescriptionSize = 128 - kMagicAndVersion.size() - 2;

  const std::string description =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                  picture.height, picture.width, picture.channels == 1 ? "" : ", 3");
  std::string bytes(kMagicAndVersion);
  bytes += {static_cast<char>(kDescriptionSize), '\0'};
  bytes += fmt::format("{:<{}}\n", description, kDescriptionSize - 1);
  bytes.append(reinterpret_cast<const char*>(picture.values.data()),
               picture.values.size() * sizeof(float));
  return bytes;
}

}  // namespace heatbath
