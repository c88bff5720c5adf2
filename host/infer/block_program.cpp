#include "host/infer/block_program.hpp"

#include <algorithm>
#include <map>

#include "host/graph/holders.hpp"
#include "host/infer/odometer.hpp"

namespace heatbath {
namespace {

/// A table that lies in cells.
struct Input {
  std::vector<int> scope;
  int first_cell;
  int cells;
};

/// Hands out a block's cells. A message's are used again once it is read, to stay in the cache.
class Cells {
 public:
  explicit Cells(int reserved) : end_(reserved) {}

  int take(int count) {
    std::vector<int>& spare = spare_[count];
    if (spare.empty()) return (end_ += count) - count;
    const int first = spare.back();
    spare.pop_back();
    return first;
  }
  void give_back(const Input& input) { spare_[input.cells].push_back(input.first_cell); }
  [[nodiscard]] int end() const { return end_; }

 private:
  int end_;
  std::map<int, std::vector<int>> spare_;
};

class Compiler {
 public:
  Compiler(const GraphProblem& problem, BlockProgram& program)
      : problem_(problem),
        program_(program),
        holders_(holders_of(problem.scopes, problem.variables())),
        inside_(problem.variables()),
        turn_of_(problem.variables()) {}

  /// Returns the cells that it needs.
  int add_block(const Block& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      inside_[block[i].variable] = true;
      turn_of_[block[i].variable] = i;
    }
    int looked_up = 0;
    for (const Turn& turn : block) {
      int cells = states_of(turn.variable);
      for (const auto& [table, scope] : tables_of(turn.variable)) {
        if (scope.size() > 1) cells += entries_of(scope);
      }
      looked_up = std::max(looked_up, cells);
    }
    Cells cells(looked_up);
    std::vector<std::vector<Input>> messages(block.size());
    for (std::size_t i = 0; i < block.size(); ++i) {
      std::vector<Input> inputs = add_lookups(block[i].variable);
      if (block.size() == 1) break;
      inputs.insert(inputs.end(), messages[i].begin(), messages[i].end());
      Input message = add_sums(block[i], inputs, cells);
      for (const Input& read : messages[i]) cells.give_back(read);
      if (!message.scope.empty()) messages[first_turn(message.scope)].push_back(std::move(message));
    }
    program_.turns.back().block_turns = static_cast<int>(block.size());
    for (const Turn& turn : block) inside_[turn.variable] = false;
    return cells.end();
  }

 private:
  using TableInside = std::pair<std::size_t, std::vector<int>>;

  [[nodiscard]] int states_of(int variable) const { return problem_.cardinalities[variable]; }

  [[nodiscard]] int entries_of(std::span<const int> scope) const {
    int entries = 1;
    for (const int variable : scope) entries *= states_of(variable);
    return entries;
  }

  [[nodiscard]] std::size_t first_turn(std::span<const int> scope) const {
    return turn_of_[std::ranges::min(scope, {}, [&](int v) { return turn_of_[v]; })];
  }

  /// The tables in which a variable is the block's first to go, each with its variables that are in
  /// the block. Those with only this one come first.
  [[nodiscard]] std::vector<TableInside> tables_of(int variable) const {
    std::vector<TableInside> tables;
    for (const std::size_t table : holders_[variable]) {
      std::vector<int> scope;
      std::ranges::copy_if(problem_.scopes[table], std::back_inserter(scope),
                           [&](int v) { return inside_[v]; });
      if (first_turn(scope) == turn_of_[variable]) tables.emplace_back(table, std::move(scope));
    }
    std::ranges::stable_partition(tables, [](const auto& any) { return any.second.size() == 1; });
    return tables;
  }

  /// Starts a variable's turn.
  std::vector<Input> add_lookups(int variable) {
    DrawBlocks::Turn& turn = program_.turns.emplace_back();
    turn.word = variable * kMaxLanes;
    turn.states = states_of(variable);
    turn.first_lookup = program_.lookups.size();
    turn.first_place = program_.places.size();
    std::vector<Input> inputs;
    for (auto& [table, scope] : tables_of(variable)) {
      Lookup& lookup = program_.add(problem_, table, inside_);
      lookup.entries = entries_of(scope);
      lookup.adds = scope.size() == 1 && !inputs.empty();
      add_places(scope, problem_.scopes[table]);
      if (lookup.adds) continue;
      const int first = inputs.empty() ? 0 : inputs.back().first_cell + inputs.back().cells;
      inputs.push_back({std::move(scope), first, static_cast<int>(lookup.entries)});
    }
    if (holders_[variable].empty()) {
      const auto zeros = static_cast<std::uint32_t>(problem_.logs.values.size());
      program_.lookups.push_back({.table = zeros, .eights = 1});
      program_.lookups.back().entries = turn.states;
      program_.places.resize(program_.places.size() + turn.states);
    }
    turn.lookups = static_cast<int>(program_.lookups.size() - turn.first_lookup);
    return inputs;
  }

  /// Where each state of some variables is in a table on a scope, with the rest at state 0.
  void add_places(std::span<const int> variables, std::span<const int> scope) {
    Odometer odometer(variables, problem_.cardinalities, {&scope, 1});
    for (std::size_t i = 0; i < odometer.states(); ++i, odometer.advance()) {
      program_.places.push_back(odometer.place(0));
    }
  }

  /// Ends a turn, and returns its message.
  Input add_sums(const Turn& own, const std::vector<Input>& inputs, Cells& cells) {
    DrawBlocks::Turn& turn = program_.turns.back();
    turn.inputs = static_cast<int>(inputs.size());
    turn.rows = entries_of(own.neighbours);
    turn.sums = cells.take(turn.rows * (turn.states == 2 ? 1 : turn.states));
    turn.message = cells.take(turn.rows);
    turn.first_term = program_.terms.size();
    turn.terms = program_.add_terms(problem_, own.neighbours, {});

    std::vector<int> clique = own.neighbours;
    clique.push_back(own.variable);
    std::vector<std::span<const int>> scopes;
    scopes.reserve(inputs.size());
    for (const Input& input : inputs) scopes.emplace_back(input.scope);
    Odometer odometer(clique, problem_.cardinalities, scopes);
    for (int row = 0; row < turn.rows; ++row) {
      const std::size_t first = program_.places.size();
      program_.places.resize(first + inputs.size() * turn.states);
      for (int state = 0; state < turn.states; ++state, odometer.advance()) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
          program_.places[first + i * turn.states + state] =
              inputs[i].first_cell + odometer.place(i);
        }
      }
    }
    return {own.neighbours, turn.message, turn.rows};
  }

  const GraphProblem& problem_;
  BlockProgram& program_;
  Lists<std::size_t> holders_;
  std::vector<bool> inside_;
  std::vector<std::size_t> turn_of_;
};

}  // namespace

Lookup& Lookups::add(const GraphProblem& problem, std::size_t table,
                     const std::vector<bool>& inside) {
  const auto entries = static_cast<int>(problem.logs[table].size());
  Lookup lookup{.table = static_cast<std::uint32_t>(problem.logs.starts[table]),
                .first_term = static_cast<std::uint32_t>(terms.size()),
                .eights = static_cast<std::uint8_t>(std::min(ceil_div(entries, 8), 255))};
  lookup.terms = add_terms(problem, problem.scopes[table], inside);
  return lookups.emplace_back(lookup);
}

int Lookups::add_terms(const GraphProblem& problem, std::span<const int> scope,
                       const std::vector<bool>& inside) {
  const std::size_t first = terms.size();
  std::uint32_t stride = 1;
  for (auto v = scope.rbegin(); v != scope.rend(); stride *= problem.cardinalities[*v++]) {
    if (inside.empty() || !inside[*v]) {
      terms.push_back({static_cast<std::uint32_t>(*v * kMaxLanes), stride});
    }
  }
  return static_cast<int>(terms.size() - first);
}

BlockProgram::BlockProgram(const GraphProblem& problem, const Pass& pass) {
  Compiler compiler(problem, *this);
  for (const Stage& stage : pass) {
    std::vector<Batching::Lump> lumps;
    std::vector<int> block_cells;
    for (const Block& block : stage) {
      const std::size_t first = places.size();
      block_cells.push_back(compiler.add_block(block));
      lumps.push_back({static_cast<int>(block.size()), static_cast<double>(places.size() - first)});
    }
    std::int64_t end = 0;
    auto next = block_cells.begin();
    for (const int blocks : batching.add_stage(lumps)) {
      first_cells.push_back(end);
      end += *std::max_element(next, next + blocks);
      next += blocks;
    }
    cells = std::max(cells, end);
  }
}

}  // namespace heatbath
