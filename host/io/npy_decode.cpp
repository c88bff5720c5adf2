#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "decode_file.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "heatbath/npy.hpp"
#include "npy_header.hpp"

namespace heatbath {
namespace {

using Values = decltype(NpyArray::values);

struct Boolean {
  std::uint8_t byte;

  explicit operator float() const { return byte != 0 ? 1 : 0; }
};

/// IEEE 754 binary16: a sign, 5 bits of exponent biased by 15, and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const std::uint32_t rebias = magnitude >= 0x7C00 ? 255 - 31 : 127 - 15;
    const float value = magnitude < 0x400
                            ? static_cast<float>(magnitude) * 0x1p-24F
                            : std::bit_cast<float>((magnitude << 13) + (rebias << 23));
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) | (bits & 0x8000U) << 16);
  }
};

/// x86's 80-bit float, padded to 16 bytes. Other machines give the same name to other layouts.
struct Extended {
  std::uint64_t significand;
  std::uint16_t sign_and_exponent;
  std::array<std::uint16_t, 3> padding;

  explicit operator double() const {
    constexpr bool kOnX86 = std::numeric_limits<long double>::digits == 64;
    // x86 stores the leading bit, which is set unless the exponent is 0.
    if (!kOnX86 || (significand >> 63 != 0) != ((sign_and_exponent & 0x7FFF) != 0)) {
      throw InputError(
          "it holds long doubles, which can be read only on x86 from a file written on x86; "
          "save it as float64");
    }
    return static_cast<double>(std::bit_cast<long double>(*this));
  }
};

template <class Stored>
Stored load(const char* bytes, bool big_endian) {
  static_assert(std::endian::native == std::endian::little);
  std::array<char, sizeof(Stored)> copy;
  std::memcpy(copy.data(), bytes, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  return std::bit_cast<Stored>(copy);
}

template <class Stored, class Number>
Values convert(std::string_view data, bool big_endian) {
  std::vector<Number> values(data.size() / sizeof(Stored));
  const char* next = data.data();
  for (Number& value : values) {
    value = static_cast<Number>(load<Stored>(next, big_endian));
    next += sizeof(Stored);
  }
  return values;
}

struct ElementType {
  std::string_view name;
  std::size_t size;
  Values (*convert)(std::string_view data, bool big_endian);
};

template <class Stored, class Number>
constexpr ElementType element(std::string_view name) {
  return {name, sizeof(Stored), convert<Stored, Number>};
}

constexpr std::array kElementTypes = {
    element<Boolean, float>("b1"),        element<std::int8_t, float>("i1"),
    element<std::uint8_t, float>("u1"),   element<std::int16_t, float>("i2"),
    element<std::uint16_t, float>("u2"),  element<std::int32_t, double>("i4"),
    element<std::uint32_t, double>("u4"), element<std::int64_t, double>("i8"),
    element<std::uint64_t, double>("u8"), element<Half, float>("f2"),
    element<float, float>("f4"),          element<double, double>("f8"),
    element<Extended, double>("f16")};

const char* describe_kind(std::string_view name) {
  if (name.starts_with('c')) return "complex numbers";
  if (name.starts_with('O')) return "Python objects";
  if (name.starts_with('S') || name.starts_with('U')) return "strings";
  if (name.starts_with('M') || name.starts_with('m')) return "dates or durations";
  if (name.starts_with('V')) return "raw bytes";
  return "values of an unknown type";
}

const ElementType& element_type(std::string_view type) {
  const std::string_view name = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(kElementTypes, name, &ElementType::name);
  if (found == kElementTypes.end()) {
    throw InputError(fmt::format("it holds {} ('{:.32}'); save it as float32 or float64",
                                 describe_kind(name), type));
  }
  return *found;
}

}  // namespace

ArrayView NpyArray::view() const {
  const auto view_of = [this](const auto& numbers) {
    return ArrayView{std::span(numbers), shape, column_major};
  };
  return std::visit(view_of, values);
}

NpyArray decode_npy(std::string_view bytes) {
  NpyHeader header = take_npy_header(bytes);
  const ElementType& type = element_type(header.type);
  const std::size_t count = count_values(header.shape);
  if (const std::size_t held = bytes.size() / type.size; held < count) {
    throw InputError(fmt::format("it is cut short: it holds {} of its {} values", held, count));
  }
  if (const std::size_t extra = bytes.size() - count * type.size; extra > 0) {
    throw InputError(fmt::format(
        "it goes on for {} byte{} after its array; save each array in a file of its own", extra,
        extra == 1 ? "" : "s"));
  }
  return {type.convert(bytes, header.type.starts_with('>')), std::move(header.shape),
          header.column_major};
}

NpyArray read_npy(const std::filesystem::path& path) { return io::decode_file(path, decode_npy); }

}  // namespace heatbath
