// The energy of an Ising lattice on each side of its critical point.

#include <cstdio>
#include <heatbath/heatbath.hpp>

int main() {
  heatbath::IsingOptions options;
  options.shape = {64, 64};
  options.betas = {0.3, 0.6};
  options.effort.sweeps = 4000;
  options.run.seed = 1;

  for (const heatbath::LatticeEstimates& at : heatbath::ising(options).estimates) {
    std::printf("beta %.1f: energy %.4f +- %.4f\n", at.beta, at.energy.mean, at.energy.error);
  }
}
