#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "heatbath/image.hpp"

namespace heatbath {
namespace {

std::string encode_array(std::string_view type, std::span<const std::int64_t> shape,
                         std::span<const std::byte> data) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::string_view kMagicAndVersion{"\x93NUMPY\x01\x00", 8};
  // NumPy starts the data on a multiple of 64 bytes; any description here fits before byte 128.
  constexpr std::size_t kDescriptionSize = 128 - kMagicAndVersion.size() - 2;

  const std::string description =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  std::string bytes(kMagicAndVersion);
  bytes += {static_cast<char>(kDescriptionSize), '\0'};
  bytes += fmt::format("{:<{}}\n", description, kDescriptionSize - 1);
  bytes.append(reinterpret_cast<const char*>(data.data()), data.size());
  return bytes;
}

}  // namespace

std::string encode_npy(const Picture& picture) {
  std::vector<std::int64_t> shape = {picture.height, picture.width};
  if (picture.channels > 1) shape.push_back(picture.channels);
  return encode_array("<f4", shape, std::as_bytes(std::span(picture.values)));
}

std::string encode_npy(std::span<const std::int8_t> values, std::span<const std::int64_t> shape) {
  return encode_array("|i1", shape, std::as_bytes(values));
}

}  // namespace heatbath
