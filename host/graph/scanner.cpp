#include "host/graph/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace heatbath {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr std::array<Spelling, 8> kPlainSpellings{{
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\t", " "},
    {"\f", " "},
    {"\x1A", " "},          // DOS's end of file
    {"\xC2\xA0", " "},      // no-break space
    {"\xEF\xBB\xBF", ""},   // byte-order mark
    {"\xE2\x88\x92", "-"},  // minus sign
}};

/// Each 16-bit unit as UTF-8. Surrogates stay apart, since only comments can hold them.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int unit = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]) << 8 |
                     static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    const int tail = unit < 0x80 ? 0 : unit < 0x800 ? 1 : 2;
    text += static_cast<char>(std::array{0, 0xC0, 0xE0}[tail] | unit >> 6 * tail);
    for (int k = tail - 1; k >= 0; --k) text += static_cast<char>(0x80 | (unit >> 6 * k & 0x3F));
  }
  return text;
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  std::string decoded;
  if (const bool big_endian = bytes.starts_with("\xFE\xFF");
      big_endian || bytes.starts_with("\xFF\xFE")) {
    decoded = from_utf16(bytes, big_endian);
    bytes = decoded;
  }
  std::string text;
  text.reserve(bytes.size());
  const auto starts = [&bytes](const Spelling& known) { return bytes.starts_with(known.first); };
  while (!bytes.empty()) {
    const char letter = bytes.front();
    const auto* known = letter >= ' ' && letter <= '~'
                            ? kPlainSpellings.end()
                            : std::ranges::find_if(kPlainSpellings, starts);
    if (known == kPlainSpellings.end()) {
      text += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
      bytes.remove_prefix(1);
    } else {
      text += known->second;
      bytes.remove_prefix(known->first.size());
    }
  }
  return text;
}

std::optional<double> as_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double number = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool whole_word = stop == word.data() + word.size();
  if (error != std::errc() || !whole_word || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string shown(std::string_view word) {
  constexpr std::size_t kLongest = 32;
  std::string start(word.substr(0, kLongest));
  std::ranges::replace_if(
      start, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return fmt::format("'{}{}'", start, word.size() > kLongest ? "..." : "");
}

std::size_t Scanner::line() const {
  return 1 + std::ranges::count(text_.substr(0, position_), '\n');
}

std::size_t Scanner::end_of_line(std::size_t from) const {
  return std::min(text_.find('\n', from), text_.size());
}

std::size_t Scanner::next_word() const {
  std::size_t next = position_;
  for (; next < text_.size(); ++next) {
    if (text_[next] == '#') {
      next = end_of_line(next) - 1;
    } else if (text_[next] != ' ' && text_[next] != '\n') {
      break;
    }
  }
  return next;
}

bool Scanner::at_end_of_line() const {
  const std::size_t next = text_.find_first_not_of(' ', position_);
  return next == std::string_view::npos || text_[next] == '\n' || text_[next] == '#';
}

std::size_t Scanner::words_left() const {
  std::size_t words = 0;
  for (Scanner ahead = *this; !ahead.at_end(); ++words) ahead.word("a word");
  return words;
}

std::string_view Scanner::peek() const {
  const std::string_view rest = text_.substr(next_word());
  return rest.substr(0, rest.find_first_of(" \n#"));
}

std::string_view Scanner::word(std::string_view what) {
  const std::string_view next = peek();
  if (next.empty()) throw InputError(fmt::format("the file ends where {} should be", what));
  position_ = next.data() - text_.data() + next.size();
  return next;
}

double Scanner::number(std::string_view what) {
  const std::string_view next = word(what);
  if (const auto value = as_number(next)) return *value;
  throw InputError(
      fmt::format("{} must be a number in a double's range, not {}", what, shown(next)));
}

int Scanner::whole(std::string_view what, int least, int most) {
  const std::string_view next = word(what);
  const auto value = as_number(next);
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    throw InputError(fmt::format("{} must be a whole number from {} to {}, not {}", what, least,
                                 most, shown(next)));
  }
  return static_cast<int>(*value);
}

int Scanner::count(std::string_view what, int least, int most) {
  const int items = whole(what, least, most);
  // Each takes a space and a digit at least.
  if (std::cmp_greater(items, (text_.size() - position_) / 2)) {
    throw InputError(fmt::format("{} is {}, more than the rest of the file holds", what, items));
  }
  return items;
}

void Scanner::skip_rest_of_line() { position_ = end_of_line(position_); }

}  // namespace heatbath
