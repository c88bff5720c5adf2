// Gibbs sampling of a density of one's own, on SIMD lanes or a GPU, beside a lattice's sweeps.

#include <cstdio>
#include <heatbath/heatbath.hpp>

#include "three_variables.hpp"

int main() {
  heatbath::MhOptions chains;
  chains.density = heatbath::compiled(ThreeVariables{.shape = 4});
  chains.names = {"t", "x", "y"};
  chains.by_coordinate = true;
  chains.effort.sweeps = 2000;
  chains.run.seed = 1;

  heatbath::IsingOptions lattice;
  lattice.shape = {256, 256};
  lattice.betas = {0.3};
  lattice.effort.sweeps = 1000;
  lattice.run.seed = 2;

  // heatbath::mh(chains) alone would give the same draws.
  const auto [spins, draws] = heatbath::together(lattice, chains);
  for (const heatbath::Variable& variable : draws.variables) {
    std::printf("%s: mean %.3f, sd %.3f\n", variable.name.c_str(), variable.estimate.mean,
                variable.sd);
  }
  std::printf("energy %.3f a spin\n", spins.estimates[0].energy.mean);
}
