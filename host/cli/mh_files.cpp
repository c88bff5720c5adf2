#include "cli/mh_files.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/estimates.hpp"
#include "cli/mh_plots.hpp"
#include "heatbath/image.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

/// A name is quoted if it needs to be, and kept from being taken for a formula.
std::string csv_field(const std::string& name) {
  if (name.find_first_of(",\"\r\n=+-@\t") == std::string::npos) return name;
  std::string field = name.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : name) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace

VariableText text_of(const Variable& variable) {
  const auto& quantiles = variable.quantiles;
  VariableText text{
      .mean = variable.has_heavy_tail ? "none (heavy tail)" : text_of(variable.estimate),
      .sd = variable.has_heavy_tail ? "none" : fmt::format("{:.4g}", variable.sd),
      .ess = fixed(variable.estimate.ess, 0),
      .tail_ess = fixed(variable.tail_ess, 0),
      .rhat = fixed(variable.estimate.rhat, 3),
      .nested_rhat = fixed(variable.nested_rhat, 3)};
  for (const double quantile : quantiles)
    text.quantiles.push_back(to_within(quantile, (quantiles[3] - quantiles[1]) / 100));
  return text;
}

std::vector<std::pair<std::string, std::string>> run_lines(const MhResult& result) {
  const RunReport& run = result.run;
  std::string acceptance = fmt::format("{:.6f}", result.acceptance);
  if (result.undefined > 0) {
    acceptance +=
        fmt::format("; {} proposals had a density that is zero or undefined", result.undefined);
  }
  return {
      {"acceptance", acceptance},
      {"sampling", fmt::format("{} x {} steps after {} of warm-up, at {:.3g} steps/ns", run.chains,
                               run.sweeps, run.warmup, result.steps_per_ns)},
      {"draws", fmt::format("{} a chain, one in {} steps", result.draws_a_chain, result.thinning)}};
}

std::string encode_draws(const std::filesystem::path& path, const MhResult& result) {
  if (extension_of(path) == ".npy") {
    return encode_npy(result.draws,
                      std::array<std::int64_t, 3>{result.run.chains, result.draws_a_chain,
                                                  std::ssize(result.variables)});
  }
  std::string text = "chain,draw";
  for (const Variable& variable : result.variables)
    text.append(",").append(csv_field(variable.name));
  // A double takes up to 24 letters, and a row's two indices fewer.
  constexpr std::size_t kMostLetters = 25;
  std::string line(kMostLetters * (result.variables.size() + 1), ' ');
  const std::size_t rows = result.draws.size() / result.variables.size();
  text.reserve(text.size() + rows * line.size() + 1);
  auto value = result.draws.begin();
  for (std::size_t row = 0; row < rows; ++row) {
    char* end = fmt::format_to(line.data(), FMT_COMPILE("\n{},{}"), row / result.draws_a_chain,
                               row % result.draws_a_chain);
    for (std::size_t i = 0; i < result.variables.size(); ++i) {
      end = fmt::format_to(end, FMT_COMPILE(",{}"), *value++);
    }
    text.append(line.data(), end);
  }
  text += '\n';
  return text;
}

Page page_of(const std::string& title, const MhOptions& options, const MhResult& result) {
  Page page("Metropolis-Hastings");
  page.paragraph(title);
  std::vector<std::vector<std::string>> rows{{"Variable", "Mean", "SD", "5%", "25%", "50%", "75%",
                                              "95%", "ESS", "Tail ESS", "R-hat", "Nested"}};
  for (const Variable& variable : result.variables) {
    const VariableText text = text_of(variable);
    auto& row = rows.emplace_back(std::vector{variable.name, text.mean, text.sd});
    row.insert(row.end(), text.quantiles.begin(), text.quantiles.end());
    row.insert(row.end(), {text.ess, text.tail_ess, text.rhat, text.nested_rhat});
  }
  page.table(rows);
  for (int i = 0; i < std::ssize(result.variables); ++i) {
    if (result.variables.size() > 1) page.heading(result.variables[i].name);
    page.plot(trace_plot(result, i));
    page.plot(density_plot(options, result, i));
  }
  for (const auto& [label, text] : run_lines(result))
    page.paragraph(fmt::format("{}: {}", label, text));
  return page;
}

}  // namespace heatbath::cli
