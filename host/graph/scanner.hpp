#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "heatbath/error.hpp"

namespace heatbath {

constexpr int kAnyCount = std::numeric_limits<int>::max();

/// Reads the words of a plain_text(), and skips comments from '#' to the end of the line.
/// A copy reads ahead. `what` names a value in the InputError for a wrong or missing one.
class Scanner {
 public:
  explicit Scanner(std::string_view text, std::size_t position = 0)
      : text_(text), position_(position) {}

  [[nodiscard]] std::string_view text() const { return text_; }

  /// The line of the last word read, from 1.
  [[nodiscard]] std::size_t line() const;

  [[nodiscard]] bool at_end() const { return next_word() == text_.size(); }
  [[nodiscard]] bool at_end_of_line() const;
  [[nodiscard]] std::size_t words_left() const;

  /// Empty at the end of the text.
  [[nodiscard]] std::string_view peek() const;

  std::string_view word(std::string_view what);
  double number(std::string_view what);
  int whole(std::string_view what, int least, int most);

  /// A number of items that follow, which the rest of the text is long enough to hold.
  int count(std::string_view what, int least, int most);

  void skip_rest_of_line();

 private:
  [[nodiscard]] std::size_t next_word() const;
  [[nodiscard]] std::size_t end_of_line(std::size_t from) const;

  std::string_view text_;
  std::size_t position_;
};

/// A finite number, with or without a sign or an exponent.
std::optional<double> as_number(std::string_view word);

/// A word in quotes, short and printable enough for a message.
std::string shown(std::string_view word);

/// UTF-8 or UTF-16 as lower-case bytes with no byte-order mark, and only ' ' and '\n' as spaces.
std::string plain_text(std::string_view bytes);

/// Returns read(scanner), and puts the line that was reached in front of any InputError.
auto scan(std::string_view bytes, const auto& read) {
  const std::string text = plain_text(bytes);
  Scanner scanner(text);
  try {
    return read(scanner);
  } catch (const InputError& error) {
    throw InputError("line " + std::to_string(scanner.line()) + ": " + error.what());
  }
}

}  // namespace heatbath
