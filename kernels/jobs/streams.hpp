#pragma once

#include <cstdint>

namespace heatbath {

/// Every use of random numbers has a stream of its own. Reordering these changes results.
enum class Stream : std::uint8_t {
  clique_labels,
  pixel_noise,
  censored_pixels,
  spins,
  parameter_chains,
  training_start,
  training_crops,
  training_noise,
  lattice,
  lattice_start,
  lattice_bonds,
  tempering,
  cluster_bonds,
  cluster_labels,
  chain_starts,
  chain_tuning,
  chain_tails,
  chain_warmup,
  chain_steps,
  graph,
  graph_cuts,
  graph_samples,
  graph_seeds,
};

/// Which sweep of which run a job belongs to. With a stream, a chain and a site it fixes the
/// random numbers, whatever thread or lane computes them.
struct Clock {
  std::uint64_t seed;
  std::uint32_t sweep;
};

}  // namespace heatbath
