#include "host/lattice/lattices.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath::cases {
namespace {

using Lengths = std::vector<std::int64_t>;

/// Ragged values from -2 to 2, in arrays that last as long as the program.
ArrayView numbers(const Lengths& shape) {
  static std::vector<std::vector<float>> arrays;
  std::size_t size = 1;
  for (const std::int64_t length : shape) size *= length;
  std::vector<float>& values = arrays.emplace_back(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t row = i / shape.back();
    const std::size_t column = i % shape.back();
    values[i] = static_cast<float>((row * column * 31 + (row + column) * 7) % 101) / 25 - 2;
  }
  return {std::span<const float>(values), shape};
}

/// `change` turns the plain model into the one to run.
template <class Options, class Change>
Options options_for(const Lengths& shape, int chains, const Change& change) {
  Options options;
  options.shape = shape;
  options.betas = {0.44};
  options.start = Start::random;
  options.keep_state = true;
  options.effort = {chains, 0, 1};
  options.run.seed = kSeed;
  change(options);
  return options;
}

Outcome outcome_of(const LatticeResult& result) {
  std::vector<double> means = result.swap_rates;
  for (const LatticeEstimates& at : result.estimates) {
    means.insert(means.end(), {at.energy.mean, at.abs_magnetization.mean, at.susceptibility.mean});
  }
  Outcome outcome;
  outcome.add("means", means);
  return outcome;
}

template <class Change>
Case spins(const std::string& name, const Lengths& shape, int chains, const Change& change) {
  return {name, [options = options_for<IsingOptions>(shape, chains, change)](
                    const BackendChoice& choice) {
            Run run(options.run, choice);
            const IsingResult result = ising(options, run);
            Outcome outcome = outcome_of(result);
            outcome.add("state", result.state);
            return outcome;
          }};
}

template <class Change>
Case labels(const std::string& name, const Lengths& shape, int chains, const Change& change) {
  return {name, [options = options_for<PottsOptions>(shape, chains, change)](
                    const BackendChoice& choice) {
            Run run(options.run, choice);
            const PottsResult result = potts(options, run);
            Outcome outcome = outcome_of(result);
            outcome.add("state", result.state);
            outcome.add("marginals", result.marginals);
            return outcome;
          }};
}

Case annealing() {
  const auto options = options_for<PottsOptions>({5, 7}, 2, [](auto& o) {
    o.unary = numbers({5, 7, 3});
  });
  return {"annealing", [=](const BackendChoice& choice) {
            Outcome outcome;
            outcome.add("labels", best_labelling(options, choice).labels);
            return outcome;
          }};
}

void temper(LatticeOptions& options) {
  options.betas = {0.3, 0.32, 0.31};
  options.tempering = true;
  options.effort.sweeps = 3;
}

}  // namespace

std::vector<Case> lattices() {
  static const std::vector<Case> cases{
      spins("spin", {1}, 1, [](auto& o) { o.field = 1, o.effort.sweeps = 130; }),
      spins("rings", {131}, 3, temper),
      spins("tori", {64, 64}, 5, [](auto& /*options*/) {}),
      spins("torus", {256, 600}, 1, [](auto& /*options*/) {}),
      spins("odd_torus", {259, 193}, 1, [](auto& o) { o.field = -0.1; }),
      spins("open_glass", {37, 66}, 2,
            [](auto& o) { o.couplings = Couplings::glass, o.boundary = Boundary::open; }),
      spins("small_glasses", {3, 4, 5}, 19,
            [](auto& o) { o.couplings = Couplings::glass, temper(o); }),
      spins("open_box", {40, 2, 7}, 2, [](auto& o) { o.field = 0.3, o.boundary = Boundary::open; }),
      spins("weighted", {33, 21}, 1,
            [](auto& o) {
              o.couplings = numbers({33, 21, 2});
            }),
      spins("spin_clusters", {45, 38}, 2,
            [](auto& o) { o.field = 0.01, o.algorithm = Algorithm::swendsen_wang; }),

      labels("label_clusters", {6, 7, 5}, 3,
             [](auto& o) { o.states = 3, o.algorithm = Algorithm::swendsen_wang; }),
      labels("potts", {21, 70}, 1,
             [](auto& o) {
               o.unary = numbers({21, 70, 11}), o.keep_marginals = true;
             }),
      labels("potts_diagonals", {4, 6, 3}, 5, [](auto& o) { o.states = 4, o.neighbours = 26; }),
      labels("linear", {9, 35}, 2,
             [](auto& o) {
               o.unary = numbers({9, 35, 9}), o.pairwise = LinearCost{2.5};
             }),
      labels("quadratic", {6}, 3,
             [](auto& o) {
               o.states = 5, o.pairwise = QuadraticCost{7}, o.keep_marginals = true, temper(o);
             }),
      labels("small_table", {7, 8}, 1,
             [](auto& o) {
               o.states = 6, o.pairwise = numbers({6, 6}), o.neighbours = 8;
             }),
      labels("large_table", {50}, 1,
             [](auto& o) {
               o.states = 18, o.pairwise = numbers({18, 18});
             }),
      annealing(),
  };
  return cases;
}

}  // namespace heatbath::cases
