#include "heatbath/model_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "heatbath/error.hpp"
#include "host/infer/problem.hpp"

namespace heatbath {
namespace {

using Domain = QuadraticEnergy::Domain;

FactorGraph as_tables(const FactorGraph& model) {
  FactorGraph tables(model.cardinalities());
  GraphProblem problem(model, {});
  for (double& entry : problem.logs.values) entry = std::exp(entry);
  for (std::size_t i = 0; i < problem.logs.size(); ++i) {
    tables.add_factor(problem.scopes[i], problem.logs[i]);
  }
  return tables;
}

std::string uai_file(const FactorGraph& model) {
  std::string text = fmt::format("MARKOV\n{}\n{}\n{}\n", model.variables(),
                                 fmt::join(model.cardinalities(), " "), model.scopes().size());
  for (std::size_t i = 0; i < model.scopes().size(); ++i)
    text += fmt::format("{} {}\n", model.scopes()[i].size(), fmt::join(model.scopes()[i], " "));
  for (std::size_t i = 0; i < model.tables().size(); ++i)
    text += fmt::format("\n{}\n{}\n", model.tables()[i].size(), fmt::join(model.tables()[i], " "));
  return text;
}

/// dimod skips a line with an exponent, and says nothing.
std::string term_line(int u, int v, double weight) {
  std::array<char, 330> digits;  // The longest is -0., 307 zeros and 17 digits.
  char* end = std::to_chars(digits.begin(), digits.end(), weight, std::chars_format::fixed).ptr;
  return fmt::format("{} {} {}\n", u, v, std::string_view(digits.begin(), end));
}

std::string term_lines(const QuadraticEnergy& energy) {
  std::string text;
  for (int v = 0; v < std::ssize(energy.linear); ++v) text += term_line(v, v, energy.linear[v]);
  for (const auto& [u, v, weight] : energy.edges) text += term_line(u, v, weight);
  return text;
}

}  // namespace

void check_model_format(const FactorGraph& model, ModelFormat format) {
  if (format == ModelFormat::uai) return;
  if (!model.quadratic() || model.scopes().size() > 0)
    throw InputError("a COO or qbsolv file cannot hold tables; write a .uai file");
  if (format == ModelFormat::qbsolv && model.quadratic()->domain != Domain::binary)
    throw InputError("a qbsolv file holds only binary variables; write a .coo file");
}

std::string model_file(const FactorGraph& model, ModelFormat format) {
  check_model_format(model, format);
  if (format == ModelFormat::uai) return uai_file(model.quadratic() ? as_tables(model) : model);
  const QuadraticEnergy& energy = *model.quadratic();
  std::string header;
  if (format == ModelFormat::qbsolv) {
    header = fmt::format("p qubo 0 {0} {0} {1}\n", model.variables(), energy.edges.size());
  } else if (energy.domain) {
    header = energy.domain == Domain::spin ? "# vartype=SPIN\n" : "# vartype=BINARY\n";
  }
  return header + term_lines(energy);
}

}  // namespace heatbath
