#include <fmt/format.h>

#include <map>
#include <tuple>
#include <utility>

#include "host/graph/checks.hpp"
#include "host/graph/model_files.hpp"

namespace heatbath {
namespace {

void expect_end(Scanner& scanner, std::string_view last) {
  if (scanner.at_end()) return;
  throw InputError(fmt::format("{} follows the last {}", shown(scanner.word("a word")), last));
}

Lists<int> read_scopes(Scanner& scanner, const FactorGraph& model) {
  Lists<int> scopes;
  std::vector<int> scope;
  for (int left = scanner.count("the number of factors", 0, kAnyCount); left > 0; --left) {
    scope.resize(scanner.whole("the number of variables in a factor", 0,
                               FactorGraph::kMostVariablesInFactor));
    for (int& variable : scope) variable = scanner.whole("a variable", 0, model.variables() - 1);
    std::ignore = model.table_size(scope);  // A wrong scope is refused on its own line.
    scopes.add(scope);
  }
  return scopes;
}

/// The older layout starts with a count of samples, and so has an even number of words for one.
void skip_sample_count(Scanner& scanner) {
  const std::size_t words = scanner.words_left();
  if (words % 2 != 0 || as_number(scanner.peek()) != 1) return;
  scanner.word("the number of samples");
  if (words == 2 && !scanner.at_end_of_line()) {
    throw InputError(
        "this is either a cut-off observation or a sample with none; write 0 for none");
  }
}

}  // namespace

bool is_uai(Scanner scanner) { return scanner.peek() == "markov" || scanner.peek() == "bayes"; }

FactorGraph read_uai(Scanner& scanner) {
  scanner.word("MARKOV or BAYES");
  std::vector<int> cardinalities(
      scanner.count("the number of variables", 1, FactorGraph::kMostVariables));
  for (int& states : cardinalities) {
    states = scanner.whole("a number of states", 1, FactorGraph::kMostStates);
  }
  FactorGraph model(std::move(cardinalities));
  const Lists<int> scopes = read_scopes(scanner, model);
  std::vector<double> table;
  for (std::size_t factor = 0; factor < scopes.size(); ++factor) {
    const std::size_t size = scanner.count("the size of a table", 0, kAnyCount);
    if (const std::size_t needed = model.table_size(scopes[factor]); size != needed) {
      throw InputError(
          fmt::format("table {} has the size {}, but its scope needs {}", factor, size, needed));
    }
    table.resize(size);
    for (double& entry : table) {
      entry = scanner.number("a table entry");
      check_table_entry(entry);
    }
    model.add_factor(scopes[factor], table);
  }
  expect_end(scanner, "table");
  return model;
}

std::vector<Observation> read_evidence(Scanner& scanner, const FactorGraph& model) {
  skip_sample_count(scanner);
  const std::size_t count = scanner.whole("the number of observations", 0, kAnyCount);
  if (const std::size_t words = scanner.words_left(); words != 2 * count) {
    throw InputError(fmt::format(
        "a count of {} needs {} numbers after it, not {}; the file must hold one whole sample",
        count, 2 * count, words));
  }
  std::map<int, int> states;
  while (!scanner.at_end()) {
    const int variable = scanner.whole("a variable", 0, model.variables() - 1);
    const int state = scanner.whole(fmt::format("the state of variable {}", variable), 0,
                                    model.cardinalities()[variable] - 1);
    if (const int first = states.emplace(variable, state).first->second; first != state) {
      throw InputError(
          fmt::format("variable {} is observed as both {} and {}", variable, first, state));
    }
  }
  std::vector<Observation> evidence;
  evidence.reserve(states.size());
  for (const auto& [variable, state] : states) evidence.push_back({variable, state});
  return evidence;
}

}  // namespace heatbath
