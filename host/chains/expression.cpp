#include "host/chains/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <map>
#include <numbers>
#include <tuple>
#include <utility>

#include "heatbath/error.hpp"
#include "heatbath/mh.hpp"

namespace heatbath {
namespace {

using enum Program::Operation;

constexpr std::size_t kMostInstructions = 20000;
constexpr int kDeepest = 100;

const std::map<std::string_view, double> kConstants{
    {"e", std::numbers::e},
    {"inf", std::numeric_limits<double>::infinity()},
    {"pi", std::numbers::pi}};

const std::map<std::string_view, Program::Operation> kFunctions{
    {"abs", abs},      {"cos", cos},       {"exp", exp},
    {"if", gate},      {"lgamma", lgamma}, {"ln", log},
    {"log", log},      {"log1p", log1p},   {"logaddexp", logaddexp},
    {"max", greatest}, {"min", least},     {"pow", power},
    {"sin", sin},      {"sqrt", sqrt},     {"tanh", tanh}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// NOLINTBEGIN(misc-no-recursion): the grammar nests, to at most kDeepest

/// Recursive descent, from the loosest operators to the tightest.
class Parser {
 public:
  Parser(std::string_view text, std::vector<std::string> names)
      : text_(text), names_(std::move(names)), has_all_names_(!names_.empty()) {}

  ParsedExpression whole() {
    Code code = comparison();
    if (place() <= std::ssize(text_)) fail("expected an operator, such as *,");
    return {std::move(code), std::move(names_)};
  }

 private:
  /// a < b < c is a < b and b < c.
  Code comparison() {
    Code left = sum();
    std::optional<Code> all;
    for (int at = place(); next_is('<') || next_is('>'); at = place()) {
      const bool rises = text_[position_++] == '<';
      const auto operation = take("=") ? at_most : below;
      Code right = sum();
      Code holds = Code::of(operation, rises ? left : right, rises ? right : left, at);
      all = checked(all ? Code::of(multiply, std::move(*all), std::move(holds), at) : holds);
      left = std::move(right);
    }
    return all ? std::move(*all) : std::move(left);
  }

  Code sum() {
    Code code = product();
    for (int at = place(); next_is('+') || next_is('-'); at = place()) {
      const auto operation = text_[position_++] == '+' ? add : subtract;
      code = checked(Code::of(operation, std::move(code), product(), at));
    }
    return code;
  }

  Code product() {
    Code code = signed_power();
    for (int at = place(); next_is('*') || next_is('/'); at = place()) {
      const auto operation = text_[position_++] == '*' ? multiply : divide;
      code = checked(Code::of(operation, std::move(code), signed_power(), at));
    }
    return code;
  }

  /// -x^2 is -(x^2), and a^b^c is a^(b^c).
  Code signed_power() {
    if (++depth_ > kDeepest) fail(fmt::format("more than {} levels of nesting", kDeepest));
    Code code;
    if (const int at = place(); take("-")) {
      code = Code::of(negate, signed_power(), at);
    } else if (take("+")) {
      code = signed_power();
    } else {
      code = atom();
      if (const int sign = place(); take("^") || take("**")) {
        code = Code::power(std::move(code), signed_power(), sign);
      }
    }
    --depth_;
    return checked(std::move(code));
  }

  Code atom() {
    const int at = place();
    if (take("(")) {
      Code code = comparison();
      expect(")");
      return code;
    }
    const std::string_view rest = text_.substr(position_);
    if (rest.starts_with('.') || (!rest.empty() && is_digit(rest[0]))) return number(rest);
    const std::string_view name =
        rest.substr(0, std::ranges::find_if_not(rest, is_in_name) - rest.begin());
    if (name.empty()) fail("expected a number, a name or (");
    position_ += name.size();
    if (next_is('(') || kFunctions.contains(name)) return call(name, at);
    return named(std::string(name), at);
  }

  Code number(std::string_view rest) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc()) fail("expected a number within the range of a double");
    position_ += end - rest.data();
    return Code::constant(value);
  }

  Code named(const std::string& name, int at) {
    const auto known = std::ranges::find(names_, name) - names_.begin();
    if (known < std::ssize(names_)) return Code::variable(static_cast<int>(known));
    if (kConstants.contains(name)) return Code::constant(kConstants.at(name));
    if (has_all_names_) {
      fail(fmt::format("'{}' is none of the variables {},", name, fmt::join(names_, ", ")), at);
    }
    if (known == kMaxVariables) fail(fmt::format("more than {} variables", kMaxVariables), at);
    names_.push_back(name);
    return Code::variable(static_cast<int>(known));
  }

  Code call(std::string_view name, int at) {
    if (!kFunctions.contains(name)) {
      std::vector<std::string_view> known;
      known.reserve(kFunctions.size());
      for (const auto& function : kFunctions) known.push_back(function.first);
      fail(fmt::format("'{}' is none of the functions {},", name, fmt::join(known, " ")), at);
    }
    const Program::Operation operation = kFunctions.at(name);
    expect("(");
    Code code = comparison();
    if (operation > store) {
      code = Code::of(operation, std::move(code), at);
    } else if (operation == gate) {
      const Code yes = Code::of(gate, code, argument(), at);
      const Code fails = Code::of(at_most, Code::of(abs, code, at), Code::constant(0), at);
      code = Code::of(add, yes, Code::of(gate, fails, argument(), at), at);
    } else if (operation == power) {
      code = Code::power(std::move(code), argument(), at);
    } else {
      do {
        code = checked(Code::of(operation, std::move(code), argument(), at));
      } while (next_is(','));
    }
    expect(")");
    return code;
  }

  Code argument() {
    expect(",");
    return comparison();
  }

  /// Of the next character that is not a space, counted from 1.
  int place() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return static_cast<int>(position_) + 1;
  }

  bool next_is(char letter) { return text_.substr(place() - 1).starts_with(letter); }

  bool take(std::string_view word) {
    const bool is_there = text_.substr(place() - 1).starts_with(word);
    if (is_there) position_ += word.size();
    return is_there;
  }

  void expect(std::string_view word) {
    if (!take(word)) fail(fmt::format("expected '{}'", word));
  }

  Code checked(Code code) {
    if (code.instructions().size() > kMostInstructions) {
      fail(fmt::format("more than {} operations", kMostInstructions));
    }
    return code;
  }

  [[noreturn]] void fail(const std::string& mistake, int at = 0) {
    throw InputError(fmt::format("{} at {}", mistake, point_at(text_, at == 0 ? place() : at)));
  }

  std::string_view text_;
  std::vector<std::string> names_;
  bool has_all_names_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

// NOLINTEND(misc-no-recursion)

/// A name's letters, and then the number that it ends in.
auto sort_key(const std::string& name) {
  const std::size_t letters = name.find_last_not_of("0123456789") + 1;
  return std::tuple(name.substr(0, letters), name.size(), name);
}

}  // namespace

ParsedExpression parse_expression(std::string_view text, const std::vector<std::string>& names) {
  ParsedExpression parsed = Parser(text, names).whole();
  if (parsed.names.empty()) throw InputError("the log density has no variable in it");
  if (!names.empty()) return parsed;

  const std::vector<std::string> as_met = parsed.names;
  std::ranges::sort(parsed.names, {}, sort_key);
  std::vector<int> indices(as_met.size());
  std::ranges::transform(as_met, indices.begin(), [&](const std::string& name) {
    return std::ranges::find(parsed.names, name) - parsed.names.begin();
  });
  parsed.code.renumber(indices);
  return parsed;
}

std::string point_at(std::string_view text, int place) {
  constexpr std::size_t kContext = 24;
  const std::size_t at = place - 1;
  const std::size_t from = at - std::min(at, kContext);
  return fmt::format("character {} of the log density: {}{} >>>{}{}", place, from > 0 ? "..." : "",
                     text.substr(from, at - from), text.substr(at, kContext),
                     at + kContext < text.size() ? "..." : "");
}

}  // namespace heatbath
