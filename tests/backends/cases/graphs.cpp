#include "host/infer/tallies.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath::cases {
namespace {

/// Small and large tables, some with zeros, on a ring with chords.
FactorGraph tangled_tables(int variables) {
  std::vector<int> cardinalities(variables);
  for (int v = 0; v < variables; ++v) cardinalities[v] = std::array{2, 3, 2, 1, 2, 2, 17}[v % 7];
  FactorGraph model(cardinalities);
  for (int v = 0; v + 1 < variables; ++v) {
    std::vector<int> scope{(v + 5) % (variables - 1), v, (v + 1) % (variables - 1)};
    scope.resize(v % 4);
    std::vector<double> table(model.table_size(scope));
    for (std::size_t i = 0; i < table.size(); ++i)
      table[i] = static_cast<double>((1 + i * (v + 3)) % 11);
    model.add_factor(scope, table);
  }
  return model;
}

/// A few sweeps on a ladder.
Case sweeps(const std::string& name, const FactorGraph& model, int chains,
            const std::vector<double>& betas, bool blocks = false) {
  return {name, [=](const BackendChoice& choice) {
            const auto backend = choice({});
            const GraphProblem problem(model, {});
            const SweepDesign design(ProblemGraph(problem), {.blocks = blocks});
            GraphField field(*backend, design, design.whole_groups(chains));
            field.set_betas(betas);
            Tallies tallies(field, problem);
            for (std::uint32_t sweep = 0; sweep < 3; ++sweep) {
              field.sweep({kSeed, sweep});
              field.weigh(0.5);
              field.swap({kSeed, sweep});
              tallies.add();
            }
            tallies.mark();
            Outcome outcome;
            outcome.add("states", field.snapshot().states(field.chains() - 1));
            outcome.add("energies", field.take_sums());
            outcome.add("swap rates", field.swap_rates());
            outcome.add("marginals", tallies.marginals().means.values);
            return outcome;
          }};
}

}  // namespace

std::vector<Case> graphs() {
  return {sweeps("one_spin", sparse_spins(1, 0), 1, {1}),
          sweeps("spins_tempered", sparse_spins(57, 70), 65, {0.8, 0.9, 1}),
          sweeps("spins_in_slices", sparse_spins(2500, 3), 64, {1}),
          sweeps("spins_eight_deep", sparse_spins(9, 4), 1024, {0.7, 1}),
          sweeps("spins_in_blocks", sparse_spins(40, 6), 17, {1}, true),
          sweeps("tables", tangled_tables(150), 16, {0.8, 0.9, 1}),
          sweeps("tables_in_blocks", tangled_tables(30), 16, {0.5, 1}, true),
          sweeps("groups_share_tiles", tangled_tables(8), 25 * 16, {1}, true)};
}

}  // namespace heatbath::cases
