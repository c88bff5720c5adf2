#include "host/infer/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/graph/holders.hpp"
#include "host/infer/odometer.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

class Seeds {
 public:
  explicit Seeds(const SweepDesign& design)
      : problem_(design.problem),
        ties_(design.ties),
        holders_(holders_of(problem_.scopes, problem_.variables())),
        order_(problem_.variables()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater{}, [&](int v) { return ties_.pulls[v]; });
  }

  /// A variable takes the best state of the tables that it completes. Its other tables are stood in
  /// for by noise, which is `boldness` times their strengths.
  [[nodiscard]] std::vector<int> grow(const Clock& clock, double boldness) const {
    std::vector<int> states(order_.size());
    std::vector<int> set_in(problem_.scopes.size());
    std::vector<std::size_t> completed;
    std::vector<double> logs;
    for (const int v : order_) {
      completed.clear();
      double open = 0;
      bool is_led = false;
      for (const std::size_t table : holders_[v]) {
        const bool completes = ++set_in[table] == std::ssize(problem_.scopes[table]);
        if (completes) completed.push_back(table);
        open += completes ? 0 : ties_.strengths[table];
        is_led |= completes && set_in[table] > 1;
      }
      logs.resize(problem_.cardinalities[v]);
      for (int& state = states[v]; state < std::ssize(logs); ++state) {
        const auto words = scalar::Random(clock, Stream::graph_seeds, state, v)();
        logs[state] = (is_led ? boldness : 1) * open * scalar::uniform(words[0]);
        for (const std::size_t table : completed) logs[state] += log_of(table, states);
      }
      states[v] = static_cast<int>(std::ranges::max_element(logs) - logs.begin());
    }
    return states;
  }

 private:
  [[nodiscard]] double log_of(std::size_t table, const std::vector<int>& states) const {
    return problem_.logs[table][place_in(problem_.scopes[table], problem_.cardinalities, states)];
  }

  const GraphProblem& problem_;
  const Ties& ties_;
  Lists<std::size_t> holders_;
  std::vector<int> order_;
};

}  // namespace

void plant_seeds(const Chainwork& work, GraphField& field) {
  const SweepDesign& design = work.design;
  constexpr std::size_t kTablesInAllSeeds = 1 << 21;
  const auto count = std::clamp<std::size_t>(kTablesInAllSeeds / (design.problem.scopes.size() + 1),
                                             1, kMaxLanes / 2);
  const Seeds seeds(design);
  Snapshot coldest = field.snapshot(1);
  for (std::uint32_t number = 0; number < count; ++number) {
    coldest.set_states(static_cast<int>(2 * number),
                       seeds.grow({work.run.seed(), number}, number % 2 == 0 ? 0 : 0.1));
  }
  field.restore(coldest);
}

void settle_seeds(const Chainwork& work, GraphField& field, int sweeps, double coldness) {
  plant_seeds(work, field);
  work.run.aim_at(0);
  work.run.loop({field.chains(), 0, sweeps},
                [&](const Sweep& sweep) { field.sweep(sweep.clock, coldness); });
}

}  // namespace heatbath
