#include "host/chains/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "heatbath/density.hpp"
#include "host/chains/expression.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

struct Family {
  std::string_view usage;
  std::vector<double> defaults;
};

const std::map<std::string, Family> kFamilies{
    {"cauchy", {"cauchy:LOCATION,SCALE", {0, 1}}},
    {"correlated", {"correlated:RHO,VARIABLES", {0.9, 2}}},
    {"mixture", {"mixture:MEAN,SD,MEAN,SD,WEIGHT", {-2, 1, 2, 1, 0.3}}},
    {"normal", {"normal:MEAN,SD", {0, 1}}},
    {"rayleigh", {"rayleigh:SIGMA", {1}}}};

/// `list` is empty, or a colon and then numbers with commas between them.
std::vector<double> parameters_of(const Family& family, std::string_view list) {
  std::vector<double> values = family.defaults;
  std::string_view rest = list;
  for (double& value : values) {
    const std::size_t first = rest.find_first_not_of(' ', 1);
    if (first == std::string_view::npos || rest[0] != (rest == list ? ':' : ',')) break;
    const auto [end, error] = std::from_chars(&rest[first], rest.data() + rest.size(), value);
    if (error != std::errc() || !std::isfinite(value)) break;
    rest.remove_prefix(end - rest.data());
  }
  if (!rest.empty()) {
    throw InputError(fmt::format("the target is written {}, but has '{}' in place of a number",
                                 family.usage, rest.substr(1)));
  }
  return values;
}

double scale_from(double value) {
  require_between("the target's scale", value, 1e-100, 1e100);
  return value;
}

/// Each variable is a standard normal, with the correlation rho^k to one k places away.
std::string correlated_normal(double rho, int variables) {
  if (std::abs(rho) >= 1)
    throw InputError(fmt::format("RHO must be between -1 and 1, not {}", rho));
  std::string text = "-x1^2/2";
  for (int i = 2; i <= variables; ++i) {
    text += fmt::format(" - (x{} - {}*x{})^2/{}", i, rho, i - 1, 2 * (1 - rho) * (1 + rho));
  }
  return text;
}

std::string mixture(const std::vector<double>& values) {
  require_between("WEIGHT", values[4], 0, 1);
  const auto part = [](double mean, double sd, double weight) {
    return fmt::format("log({0}/{2}) - ((x - {1})/{2})^2/2", weight, mean, scale_from(sd));
  };
  return fmt::format("logaddexp({}, {})", part(values[0], values[1], values[4]),
                     part(values[2], values[3], 1 - values[4]));
}

}  // namespace

Target::Target(const MhOptions& options) {
  const std::vector<std::string>& names = options.names;
  if (std::set(names.begin(), names.end()).size() < names.size() || names.size() > kMaxVariables) {
    throw InputError(fmt::format("the variables must be at most {} different names, not {}",
                                 kMaxVariables, fmt::join(names, ", ")));
  }
  if (const auto* expression = std::get_if<Expression>(&options.density)) {
    set_expression(expression->text, names);
  } else if (const auto* named = std::get_if<NamedDensity>(&options.density)) {
    set_named(named->name);
  } else {
    model_ = std::get<CompiledDensity>(options.density);
    for (int i = 1; i <= model_.variables; ++i) names_.push_back(fmt::format("x{}", i));
  }
  if (names.empty()) return;
  if (names.size() != names_.size()) {
    throw InputError(
        fmt::format("the density has {} variables, but {} are named", names_.size(), names.size()));
  }
  names_ = names;
}

double Target::core_seconds() const {
  return code_ ? 2e-10 * static_cast<double>(code_->instructions().size()) : 5e-10 * variables();
}

std::string Target::describe(std::span<const double> point) const {
  std::vector<std::string> parts(point.size());
  std::ranges::transform(names_, point, parts.begin(), [](const std::string& name, double value) {
    return fmt::format("{} = {:g}", name, value);
  });
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Target::blame(std::span<const double> point) const {
  const std::optional<int> place = code_ ? code_->first_undefined(point) : std::nullopt;
  return place ? ", because of " + point_at(text_, *place) : "";
}

void Target::set_named(const std::string& text) {
  std::string name = text.substr(0, text.find(':'));
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  if (!kFamilies.contains(name)) {
    throw InputError(fmt::format(
        "the target must be cauchy, rayleigh, normal, correlated or mixture, not '{}'", name));
  }
  const auto values = parameters_of(kFamilies.at(name), std::string_view(text).substr(name.size()));
  if (name == "correlated") {
    require_between("VARIABLES", values[1] == std::round(values[1]) ? values[1] : NAN, 2,
                    kMaxVariables);
    return set_expression(correlated_normal(values[0], static_cast<int>(values[1])), {});
  }
  if (name == "mixture") {
    centre_ = values[0] / 2 + values[2] / 2;
    spread_ = std::max({std::abs(values[0] - centre_), values[1], values[3]});
    return set_expression(mixture(values), {});
  }
  using enum Classic::Kind;
  const Classic::Kind kind = name == "cauchy" ? cauchy : (name == "normal" ? normal : rayleigh);
  centre_ = kind == rayleigh ? 0 : values.front();
  spread_ = scale_from(values.back());
  model_ = compiled(Classic{kind, centre_, 1 / spread_});
  names_ = {"x"};
}

void Target::set_expression(std::string text, const std::vector<std::string>& names) {
  text_ = std::move(text);
  ParsedExpression parsed = parse_expression(text_, names);
  code_ = std::move(parsed.code);
  names_ = std::move(parsed.names);
  model_.rules = &kRulesOf<Program>;
}

}  // namespace heatbath
