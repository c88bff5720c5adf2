#include "host/infer/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/graph/holders.hpp"
#include "host/infer/odometer.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

using Domains = std::vector<std::vector<int>>;

Domains whole_domains(const std::vector<int>& cardinalities) {
  // A state's number twice, and its marginal and error twice.
  require_memory(40 * std::accumulate(cardinalities.begin(), cardinalities.end(), 0.0));
  Domains domains;
  for (const int states : cardinalities) {
    std::vector<int>& domain = domains.emplace_back(states);
    std::iota(domain.begin(), domain.end(), 0);
  }
  return domains;
}

Domains observed_domains(const FactorGraph& model, const std::vector<Observation>& evidence) {
  const std::vector<int>& cardinalities = model.cardinalities();
  Domains domains = whole_domains(cardinalities);
  for (const auto& [variable, state] : evidence) {
    in_range("a variable of the evidence", variable, 0, model.variables() - 1);
    in_range(fmt::format("the state of variable {} in the evidence", variable), state, 0,
             cardinalities[variable] - 1);
    if (!std::ranges::binary_search(domains[variable], state)) {
      throw InputError(fmt::format("the evidence gives variable {} two states", variable));
    }
    domains[variable] = {state};
  }
  return domains;
}

/// Calls `visit(place)` for the entries of a table that the domains allow, in order.
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion): a scope has at most 1,024 variables
void for_each_allowed(const FactorGraph& model, const Domains& domains, std::span<const int> scope,
                      const Visit& visit, std::size_t place = 0) {
  if (scope.empty()) return visit(place);
  for (const int state : domains[scope.front()]) {
    for_each_allowed(model, domains, scope.subspan(1), visit,
                     place * model.cardinalities()[scope.front()] + state);
  }
}

/// For each variable of a table's scope, which states have an entry that is allowed and not 0.
std::vector<std::vector<bool>> supported_states(const FactorGraph& model, const Domains& domains,
                                                std::size_t table) {
  const std::span<const int> scope = model.scopes()[table];
  std::vector<std::vector<bool>> supported;
  for (const int variable : scope) supported.emplace_back(model.cardinalities()[variable]);
  for_each_allowed(model, domains, scope, [&](std::size_t place) {
    if (model.tables()[table][place] == 0) return;
    for (std::size_t i = scope.size(); i-- > 0; place /= supported[i].size()) {
      supported[i][place % supported[i].size()] = true;
    }
  });
  return supported;
}

/// Arc consistency: drops the states that some table does not support, until none is left.
void prune(const FactorGraph& model, const InferOptions& options, Domains& domains) {
  const Lists<std::size_t> holders = holders_of(model.scopes(), model.variables());
  std::vector<std::size_t> waiting;
  std::vector<bool> may_wait(model.scopes().size());
  const auto look_again_at = [&](std::size_t table) {
    if (may_wait[table]) waiting.push_back(table);
    may_wait[table] = false;
  };
  for (std::size_t table = 0; table < may_wait.size(); ++table) {
    may_wait[table] = std::ranges::min(model.tables()[table]) == 0;
    look_again_at(table);
  }
  while (!waiting.empty()) {
    const std::size_t table = waiting.back();
    waiting.pop_back();
    const auto supported = supported_states(model, domains, table);
    for (std::size_t i = 0; i < supported.size(); ++i) {
      const int variable = model.scopes()[table][i];
      if (std::erase_if(domains[variable], [&](int s) { return !supported[i][s]; }) == 0) continue;
      if (domains[variable].empty()) {
        throw InputError(fmt::format("{}: table {} leaves variable {} no state",
                                     impossible(options).what(), table, variable));
      }
      std::ranges::for_each(holders[variable], look_again_at);
    }
    may_wait[table] = true;
  }
}

/// What the two states of a quadratic energy's variable stand for.
std::array<double, 2> values_of(const QuadraticEnergy& energy) {
  if (!energy.domain) {
    throw InputError(
        "the model does not say what its states stand for; give its vartype, or start the "
        "file with '# vartype=SPIN' or '# vartype=BINARY'");
  }
  return {energy.domain == QuadraticEnergy::Domain::spin ? -1.0 : 0.0, 1.0};
}

}  // namespace

GraphProblem::GraphProblem(const FactorGraph& model, const InferOptions& options) {
  require_between("beta", options.beta, 0, kLargestStrength);
  Domains domains = observed_domains(model, options.evidence);
  prune(model, options, domains);
  for (const std::vector<int>& domain : domains) {
    model_states.add(domain);
    cardinalities.push_back(static_cast<int>(domain.size()));
  }

  double bound = 0;
  const auto add = [&](std::span<const int> scope, const auto& log_at) {
    add_scope(scope);
    for_each_allowed(model, domains, scope, [&](std::size_t place) {
      const double log = log_at(place);
      logs.values.push_back(log == -HUGE_VAL ? log : options.beta * log);
      if (log != -HUGE_VAL) bound += std::abs(logs.values.back());
    });
    logs.starts.push_back(logs.values.size());
  };
  for (std::size_t i = 0; i < model.scopes().size(); ++i) {
    add(model.scopes()[i], [&](std::size_t place) { return std::log(model.tables()[i][place]); });
  }
  if (const auto& energy = model.quadratic()) {
    const std::array values = values_of(*energy);
    for (int v = 0; v < model.variables(); ++v) {
      add(std::array{v}, [&](std::size_t place) { return -energy->linear[v] * values[place]; });
    }
    for (const QuadraticEnergy::Edge& edge : energy->edges) {
      add(std::array{edge.u, edge.v},
          [&](std::size_t place) { return -edge.weight * values[place / 2] * values[place % 2]; });
    }
  }
  if (!std::isfinite(bound)) {
    throw InputError("beta times the model's energy is beyond a double's range");
  }
}

GraphProblem::GraphProblem(std::vector<int> states, const Lists<int>& table_scopes,
                           Lists<double> table_logs)
    : cardinalities(std::move(states)), logs(std::move(table_logs)) {
  for (const std::vector<int>& domain : whole_domains(cardinalities)) model_states.add(domain);
  for (std::size_t table = 0; table < table_scopes.size(); ++table) add_scope(table_scopes[table]);
}

void GraphProblem::add_scope(std::span<const int> scope) {
  std::ranges::copy_if(scope, std::back_inserter(scopes.values),
                       [&](int v) { return cardinalities[v] > 1; });
  scopes.starts.push_back(scopes.values.size());
}

std::vector<bool> GraphProblem::free_variables() const {
  std::vector<bool> is_free(cardinalities.size());
  for (int v = 0; v < variables(); ++v) is_free[v] = cardinalities[v] > 1;
  return is_free;
}

int GraphProblem::count_free() const {
  return variables() - static_cast<int>(std::ranges::count(cardinalities, 1));
}

double GraphProblem::log_weight(std::span<const int> states) const {
  double sum = 0;
  for (std::size_t table = 0; table < scopes.size(); ++table) {
    sum += logs[table][place_in(scopes[table], cardinalities, states)];
  }
  return sum;
}

bool is_assignment(std::span<const int> states, std::span<const int> cardinalities) {
  const auto is_state = [](int state, int count) { return state >= 0 && state < count; };
  return std::ranges::equal(states, cardinalities, is_state);
}

InputError impossible(const InferOptions& options) {
  return InputError{options.evidence.empty() ? "the model forbids every assignment"
                                             : "the evidence has probability 0 in this model"};
}

}  // namespace heatbath
