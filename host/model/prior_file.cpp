// The prior file: JSON with a format name and a version. docs/model.md describes it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "heatbath/error.hpp"
#include "heatbath/prior.hpp"
#include "host/model/prior_tables.hpp"

namespace heatbath {
namespace {

constexpr std::string_view kFormat = "heatbath prior";
constexpr int kVersion = 1;

constexpr std::string_view kBuiltinText =
#include "builtin_prior.inc"
    ;

}  // namespace

const Prior& Prior::builtin() {
  static const Prior prior = parse(kBuiltinText);
  return prior;
}

Prior Prior::parse(std::string_view text) {
  Prior prior;
  try {
    const auto file = nlohmann::json::parse(text);
    if (file.at("format").get<std::string>() != kFormat) {
      throw InputError("not a prior file: it names another format");
    }
    if (file.at("version") != kVersion) {
      throw InputError(fmt::format("the prior file has version {}, and this heatbath reads {}",
                                   file.at("version").get<double>(), kVersion));
    }
    for (const auto& component : file.at("components")) {
      prior.components.push_back({component.at("matrix"), component.at("log_weights")});
    }
  } catch (const nlohmann::json::parse_error& error) {
    throw InputError(
        fmt::format("not a prior file: the JSON breaks off or is wrong at byte {}", error.byte));
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("not a prior file: {}", error.what()));
  }
  check_prior(prior);
  return prior;
}

std::string Prior::serialize() const {
  check_prior(*this);
  std::vector<std::string> parts;
  for (const Component& component : components) {
    std::vector<std::string> rows;
    for (auto row = component.matrix.begin(); row != component.matrix.end(); row += kPriorOrder) {
      rows.push_back(fmt::format("{}", fmt::join(row, row + kPriorOrder, ", ")));
    }
    parts.push_back(fmt::format("{{\"log_weights\": [{}],\n \"matrix\": [\n  {}]}}",
                                fmt::join(component.log_weights, ", "), fmt::join(rows, ",\n  ")));
  }
  return fmt::format("{{\"format\": \"{}\", \"version\": {}, \"components\": [\n{}]}}\n", kFormat,
                     kVersion, fmt::join(parts, ",\n"));
}

}  // namespace heatbath
