#include "npy_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr const char* kTooLarge = "its shape is too large for any array";

/// The magic string, two bytes of version, and the dictionary's length in two bytes or four.
std::size_t prefix_size(int version) { return kMagic.size() + 2 + (version == 1 ? 2 : 4); }

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

/// Reads the part of Python's syntax that the dictionary of an array of numbers can use.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    std::optional<std::string> type;
    std::optional<bool> column_major;
    std::optional<std::vector<std::int64_t>> shape;
    sequence("{", "}", [&] {
      const std::string key = quoted();
      expect(":");
      if (key == "descr") {
        type = type_name();
      } else if (key == "fortran_order") {
        column_major = boolean();
      } else if (key == "shape") {
        sequence("(", ")", [this, &extents = shape.emplace()] { extents.push_back(extent()); });
      } else {
        refuse(fmt::format("it has the unknown key '{:.32}'", key));
      }
    });
    skip_spaces();
    if (!rest_.empty()) refuse("something follows its dictionary");
    if (!type) refuse("it has no 'descr'");
    if (!column_major) refuse("it has no 'fortran_order'");
    if (!shape) refuse("it has no 'shape'");
    return {*type, *column_major, *shape};
  }

 private:
  [[noreturn]] static void refuse(std::string_view reason) {
    throw InputError(fmt::format("its NumPy header is damaged: {}", reason));
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\r\f"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(fmt::format("a '{}' is missing", token));
  }

  template <class ReadItem>
  void sequence(std::string_view open, std::string_view close, ReadItem read_item) {
    expect(open);
    while (!accept(close)) {
      read_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string quoted() {
    accept("u");  // Python 2's mark of a Unicode string.
    const bool single = accept("'");
    if (!single && !accept("\"")) refuse("a string is missing");
    const std::size_t end = rest_.find(single ? '\'' : '"');
    if (end == std::string_view::npos) refuse("a string does not end");
    std::string text(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    // Messages quote these strings.
    if (!std::ranges::all_of(text, is_printable)) refuse("a string is not plain text");
    return text;
  }

  std::string type_name() {
    if (accept("[") || accept("(") || accept("{")) {
      throw InputError("it holds a structured array; save one of its fields alone");
    }
    return quoted();
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) refuse("'fortran_order' is neither True nor False");
    return false;
  }

  std::int64_t extent() {
    skip_spaces();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::result_out_of_range) throw InputError(kTooLarge);
    if (error != std::errc{}) refuse("'shape' holds something other than whole numbers");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2's mark of a long integer.
    return value;
  }

  std::string_view rest_;
};

const char* why_not_npy(std::string_view bytes) {
  if (bytes.empty()) return "it is empty";
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06")) {
    return "it is a zip archive, such as an .npz file; save the one array with numpy.save";
  }
  const auto is_text = [](unsigned char byte) {
    return byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
  };
  if (std::ranges::all_of(bytes.substr(0, 256), is_text)) {
    return "it is text, not a NumPy file; convert it with numpy.loadtxt and numpy.save";
  }
  return "it is not a NumPy (.npy) file";
}

}  // namespace

NpyHeader take_npy_header(std::string_view& bytes) {
  if (!bytes.starts_with(kMagic)) throw InputError(why_not_npy(bytes));
  const auto require = [&](std::size_t size) {
    if (bytes.size() < size) throw InputError("it is cut short, within its header");
  };
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };

  constexpr std::size_t kLengthAt = kMagic.size() + 2;
  require(kLengthAt);
  const int major = byte(kMagic.size());
  const int minor = byte(kMagic.size() + 1);
  if (major < 1 || major > 3 || minor != 0) {
    throw InputError(
        fmt::format("it is in version {}.{} of NumPy's format, not 1.0, 2.0 or 3.0", major, minor));
  }

  const std::size_t start = prefix_size(major);
  require(start);
  std::size_t length = 0;
  for (std::size_t at = start; at-- > kLengthAt;) length = length << 8 | byte(at);
  require(start + length);
  const std::string_view dictionary = bytes.substr(start, length);
  bytes.remove_prefix(start + length);
  return DictionaryParser(dictionary).parse();
}

std::string encode_npy_header(const NpyHeader& header) {
  const std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.type,
                  header.column_major ? "True" : "False", fmt::join(header.shape, ", "),
                  header.shape.size() == 1 ? "," : "");
  // Spaces and a newline follow the dictionary, so that the values start on a multiple of 64.
  const auto padded_length = [&](int version) {
    return (prefix_size(version) + dictionary.size() + 64) / 64 * 64 - prefix_size(version);
  };
  const int version = padded_length(1) <= 0xFFFF ? 1 : 2;
  const std::size_t length = padded_length(version);

  std::string bytes(kMagic);
  bytes += {static_cast<char>(version), '\0'};
  for (int shift = 0; bytes.size() < prefix_size(version); shift += 8) {
    bytes += static_cast<char>(length >> shift);
  }
  return bytes + fmt::format("{:<{}}\n", dictionary, length - 1);
}

std::size_t count_values(std::span<const std::int64_t> shape) {
  std::int64_t product = 1;
  bool empty = false;
  for (const std::int64_t extent : shape) {
    if (extent < 0) throw InputError("its shape has a negative extent");
    if (extent == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(product, extent, &product)) {
      throw InputError(kTooLarge);
    }
  }
  return empty ? 0 : product;
}

}  // namespace heatbath
