// Gibbs sampling of a density of one's own, on SIMD lanes or a GPU.

#include "three_variables.hpp"

#include <cstdio>

int main() {
  heatbath::MhOptions options;
  options.density = heatbath::compiled(ThreeVariables{.shape = 4});
  options.names = {"t", "x", "y"};
  options.by_coordinate = true;
  options.effort.sweeps = 2000;
  options.run.seed = 1;

  const heatbath::MhResult result = heatbath::mh(options);
  for (const heatbath::Variable& variable : result.variables) {
    std::printf("%s: mean %.3f, sd %.3f\n", variable.name.c_str(), variable.estimate.mean,
                variable.sd);
  }
  return result.converged ? 0 : 1;
}
