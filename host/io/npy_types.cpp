#include "npy_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

struct Boolean {
  std::uint8_t byte;

  explicit operator double() const { return byte != 0 ? 1 : 0; }
};

/// IEEE 754 binary16: a sign, 5 bits of exponent biased by 15, and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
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
double load(const char* bytes, bool big_endian) {
  static_assert(std::endian::native == std::endian::little);
  std::array<char, sizeof(Stored)> copy;
  std::memcpy(copy.data(), bytes, copy.size());
  if (big_endian) std::ranges::reverse(copy);
  return static_cast<double>(std::bit_cast<Stored>(copy));
}

template <class Stored>
void store(double value, char* bytes) {
  using Limits = std::numeric_limits<Stored>;
  const auto nearest = [value]() -> Stored {
    if (!Limits::is_integer) return static_cast<Stored>(value);
    if (!(value > static_cast<double>(Limits::min()))) return Limits::min();
    if (value >= static_cast<double>(Limits::max())) return Limits::max();
    return static_cast<Stored>(std::nearbyint(value));
  }();
  std::memcpy(bytes, &nearest, sizeof nearest);
}

template <class Stored>
constexpr NpyType native(std::string_view name) {
  constexpr bool kFitsAFloat =
      std::numeric_limits<Stored>::digits <= std::numeric_limits<float>::digits;
  return {name, sizeof(Stored), kFitsAFloat, load<Stored>, store<Stored>};
}

constexpr std::array kTypes = {native<std::int8_t>("i1"),
                               native<std::uint8_t>("u1"),
                               native<std::int16_t>("i2"),
                               native<std::uint16_t>("u2"),
                               native<std::int32_t>("i4"),
                               native<std::uint32_t>("u4"),
                               native<std::int64_t>("i8"),
                               native<std::uint64_t>("u8"),
                               native<float>("f4"),
                               native<double>("f8"),
                               NpyType{"b1", 1, true, load<Boolean>, store<bool>},
                               NpyType{"f2", 2, true, load<Half>, nullptr},
                               NpyType{"f16", 16, false, load<Extended>, nullptr}};

const char* describe_kind(std::string_view name) {
  if (name.starts_with('c')) return "complex numbers";
  if (name.starts_with('O')) return "Python objects";
  if (name.starts_with('S') || name.starts_with('U')) return "strings";
  if (name.starts_with('M') || name.starts_with('m')) return "dates or durations";
  if (name.starts_with('V')) return "raw bytes";
  return "values of an unknown type";
}

}  // namespace

const NpyType& npy_type(std::string_view name) {
  const std::string_view bare = name.substr(name.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* found = std::ranges::find(kTypes, bare, &NpyType::name);
  if (found == kTypes.end()) {
    throw InputError(fmt::format("it holds {} ('{:.32}'); save it as float32 or float64",
                                 describe_kind(bare), name));
  }
  return *found;
}

NpyContents npy_contents(std::string_view bytes) {
  const NpyHeader header = take_npy_header(bytes);
  const NpyType& type = npy_type(header.type);
  const std::size_t count = count_values(header.shape);
  if (const std::size_t held = bytes.size() / type.size; held < count) {
    throw InputError(fmt::format("it is cut short: it holds {} of its {} values", held, count));
  }
  if (const std::size_t extra = bytes.size() - count * type.size; extra > 0) {
    throw InputError(fmt::format(
        "it goes on for {} byte{} after its array; save each array in a file of its own", extra,
        extra == 1 ? "" : "s"));
  }
  return {header, type, header.type.starts_with('>'), bytes};
}

}  // namespace heatbath
