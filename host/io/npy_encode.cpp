#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "heatbath/error.hpp"
#include "heatbath/npy.hpp"
#include "npy_header.hpp"

namespace heatbath {
namespace {

template <class T>
std::string type_name() {
  static_assert(std::endian::native == std::endian::little);
  const char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
  return fmt::format("{}{}{}", sizeof(T) == 1 ? '|' : '<',
                     std::is_floating_point_v<T> ? 'f' : integer_kind, sizeof(T));
}

}  // namespace

template <NpyElement T>
std::string encode_npy(std::span<const T> values, std::span<const std::int64_t> shape) {
  if (values.size() != count_values(shape)) {
    throw InputError(fmt::format("{} values do not match the shape ({})", values.size(),
                                 fmt::join(shape, ", ")));
  }
  std::string bytes =
      encode_npy_header({.type = type_name<T>(), .shape = {shape.begin(), shape.end()}});
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return bytes;
}

template std::string encode_npy(std::span<const std::int8_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const std::uint8_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const std::int32_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const float>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const double>, std::span<const std::int64_t>);

}  // namespace heatbath
