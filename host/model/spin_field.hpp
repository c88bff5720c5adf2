#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// Independent replicas of the joint posterior of a two-colour picture, its flip rate and its Ising
/// coupling, on a back end. Every array is laid out by the grid.
class SpinField {
 public:
  /// The support of the priors.
  struct Bounds {
    float least_flip_log_odds = -16;
    float greatest_flip_log_odds = 0;

    /// Much weaker, and the prior takes noise for part of the picture.
    float least_coupling = 0.5F;
    float greatest_coupling = 2;
  };

  /// Every replica starts as the data, with the least coupling, which keeps the most detail.
  SpinField(Backend& backend, const SpinGrid& grid, std::span<const std::uint32_t> data,
            int replicas, const Bounds& bounds);

  /// Redraws the spins and the parameters of every replica. The sweep is observed if there are
  /// counters.
  void sweep(const Clock& clock, const BitCounters& flip_counts);

  /// One replica after another.
  [[nodiscard]] std::vector<std::uint32_t> spins() const { return spins_.read(); }
  /// DrawSpins::kParameters for each replica.
  [[nodiscard]] std::vector<Parameter> parameters() const { return parameters_.read(); }

 private:
  Backend& backend_;
  SpinGrid grid_;
  int replicas_;
  Buffer<std::uint32_t> data_;
  Buffer<std::uint32_t> inside_;
  Buffer<std::uint32_t> spins_;
  Buffer<Parameter> parameters_;
};

}  // namespace heatbath
