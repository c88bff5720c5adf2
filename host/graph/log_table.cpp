#include "host/graph/log_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "heatbath/error.hpp"

namespace heatbath {

std::vector<LogTable> log_tables(const FactorGraph& model, std::span<const int> known,
                                 double beta) {
  std::vector<LogTable> tables;
  const auto add = [&](std::span<const int> scope, const auto& log_at) {
    LogTable& table = tables.emplace_back();
    std::ranges::copy_if(scope, std::back_inserter(table.scope),
                         [&](int v) { return known[v] < 0; });
    const std::size_t first = place_in(scope, model.cardinalities(), known);
    Odometer odometer(table.scope, model.cardinalities(), {scope});
    table.logs.resize(odometer.states());
    for (double& value : table.logs) {
      const double log = log_at(first + odometer.place(0));
      value = log == -HUGE_VAL ? log : beta * log;
      odometer.advance();
    }
  };
  for (std::size_t i = 0; i < model.scopes().size(); ++i) {
    add(model.scopes()[i], [&](std::size_t place) { return std::log(model.tables()[i][place]); });
  }
  const auto& energy = model.quadratic();
  if (!energy) return tables;
  if (!energy->domain) {
    throw InputError(
        "the model does not say what its states stand for; start the file with "
        "'# vartype=SPIN' or '# vartype=BINARY'");
  }
  const std::array values{energy->domain == QuadraticEnergy::Domain::spin ? -1.0 : 0.0, 1.0};
  for (int v = 0; v < model.variables(); ++v) {
    add(std::array{v}, [&](std::size_t place) { return -energy->linear[v] * values[place]; });
  }
  for (const QuadraticEnergy::Edge& edge : energy->edges) {
    add(std::array{edge.u, edge.v},
        [&](std::size_t place) { return -edge.weight * values[place / 2] * values[place % 2]; });
  }
  return tables;
}

Odometer::Odometer(std::span<const int> variables, std::span<const int> cardinalities,
                   const std::vector<std::span<const int>>& scopes)
    : places_(scopes.size()) {
  for (const int variable : variables) {
    wheels_.push_back({0, cardinalities[variable], {}});
    states_ *= cardinalities[variable];
  }
  for (std::size_t table = 0; table < scopes.size(); ++table) {
    std::ptrdiff_t stride = 1;
    for (std::size_t i = scopes[table].size(); i-- > 0; stride *= cardinalities[scopes[table][i]]) {
      const auto wheel = std::ranges::find(variables, scopes[table][i]) - variables.begin();
      if (wheel < std::ssize(variables)) wheels_[wheel].strides.emplace_back(table, stride);
    }
  }
}

std::size_t place_in(std::span<const int> scope, std::span<const int> cardinalities,
                     std::span<const int> states) {
  std::size_t place = 0;
  for (const int v : scope) place = place * cardinalities[v] + std::max(states[v], 0);
  return place;
}

}  // namespace heatbath
