// Builds a model of rain, a sprinkler and a lawn, and asks why the lawn is wet.

#include <cstdio>
#include <heatbath/heatbath.hpp>
#include <vector>

int main() {
  enum { rain, sprinkler, wet };
  heatbath::FactorGraph model({2, 2, 2});
  // The last variable of a scope changes fastest in its table.
  model.add_factor(std::vector<int>{rain}, std::vector{0.8, 0.2});
  model.add_factor(std::vector<int>{rain, sprinkler}, std::vector{0.6, 0.4, 0.99, 0.01});
  model.add_factor(std::vector<int>{sprinkler, rain, wet},
                   std::vector{1.0, 0.0, 0.2, 0.8, 0.1, 0.9, 0.01, 0.99});

  const heatbath::Inference result = heatbath::infer(model, {.evidence = {{wet, 1}}});
  std::printf("P(rain | wet) = %.4f\n", result.marginals[rain][1]);
}
