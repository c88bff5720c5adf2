#include "heatbath/option_text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

std::string_view name_in(std::string_view text) { return text.substr(0, text.find(':')); }

double number_in(std::string_view text) { return parse_positive(text.substr(text.find(':') + 1)); }

}  // namespace

double parse_positive(std::string_view text) {
  double number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end() || !std::isfinite(number) || number <= 0) {
    throw InputError(fmt::format("must be a number above 0, not '{}'", text));
  }
  return number;
}

Proposal parse_proposal(std::string_view text) {
  using enum Proposal::Kind;
  if (text == "adapted") return {adapted};
  if (text == "chi-square") return {chi_square};
  if (text.starts_with("uniform:")) return {uniform, number_in(text)};
  if (text.starts_with("normal:")) return {normal, number_in(text)};
  if (text.starts_with("log-normal:")) return {log_normal, number_in(text)};
  throw InputError(fmt::format(
      "must be adapted, uniform:HALF_WIDTH, normal:SD, log-normal:SD or chi-square, not '{}'",
      text));
}

std::optional<Pairwise> parse_pairwise(std::string_view text) {
  const std::string_view name = name_in(text);
  if (text == "potts") return PottsCost{};
  if (name != "linear" && name != "quadratic") return std::nullopt;
  const double cap = name == text ? std::numeric_limits<double>::infinity() : number_in(text);
  return name == "linear" ? Pairwise(LinearCost{cap}) : QuadraticCost{cap};
}

}  // namespace heatbath
