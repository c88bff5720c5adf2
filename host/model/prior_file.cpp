// The prior file: JSON with a format name and a version. docs/model.md describes it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "heatbath/error.hpp"
#include "heatbath/prior.hpp"
#include "host/model/prior_tables.hpp"

namespace heatbath {
namespace {

constexpr std::string_view kFormat = "heatbath prior";
constexpr int kVersion = 1;
constexpr std::size_t kMostBytes = 4 << 20;

constexpr std::string_view kBuiltinText =
#include "builtin_prior.inc"
    ;

Prior::Mixture read_mixture(const nlohmann::json& part) {
  Prior::Mixture mixture;
  for (const auto& component : part.at("components")) {
    mixture.components.push_back({component.at("matrices"), component.at("log_weights")});
  }
  for (const auto& strength : part.at("links")) {
    if (!strength.is_number_integer() || std::abs(strength.get<double>()) > link::kStrongest) {
      // To print an array would take a frame of the stack for each level in it.
      throw InputError(fmt::format("a link's strength is a whole number within +-{}, not {}",
                                   link::kStrongest,
                                   strength.is_number() ? strength.dump() : strength.type_name()));
    }
    mixture.links.push_back(strength);
  }
  return mixture;
}

/// A JSON array, with a line for each `width` values.
template <class Number>
std::string in_rows(const std::vector<Number>& values, int width) {
  std::vector<std::string> rows;
  for (auto row = values.begin(); row != values.end(); row += width) {
    rows.push_back(fmt::format("{}", fmt::join(row, row + width, ", ")));
  }
  return fmt::format("[\n  {}]", fmt::join(rows, ",\n  "));
}

std::string text_of(const Prior::Mixture& mixture) {
  std::vector<std::string> components;
  for (const Prior::Component& component : mixture.components) {
    std::vector<std::string> matrices(component.matrices.size());
    std::ranges::transform(component.matrices, matrices.begin(),
                           [](const auto& matrix) { return in_rows(matrix, kPriorOrder); });
    components.push_back(fmt::format("{{\"log_weights\": {},\n \"matrices\": [{}]}}",
                                     in_rows(component.log_weights, clique::kScales),
                                     fmt::join(matrices, ", ")));
  }
  return fmt::format("{{\"components\": [\n{}],\n\"links\": {}}}", fmt::join(components, ",\n"),
                     in_rows(mixture.links, link::kTraits));
}

}  // namespace

const Prior& Prior::builtin() {
  static const Prior prior = parse(kBuiltinText);
  return prior;
}

Prior Prior::parse(std::string_view text) {
  // Parsed JSON can take 80 times the memory of its text.
  if (text.size() > kMostBytes) throw InputError("not a prior file: it is larger than 4 MiB");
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
    prior = {read_mixture(file.at("grey")), read_mixture(file.at("colour"))};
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
  return fmt::format("{{\"format\": \"{}\", \"version\": {},\n\"grey\": {},\n\"colour\": {}}}\n",
                     kFormat, kVersion, text_of(grey), text_of(colour));
}

}  // namespace heatbath
