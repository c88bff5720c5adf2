#pragma once

#include <array>
#include <cstdint>

#include "heatbath/prior.hpp"
#include "host/learn/clique_statistics.hpp"
#include "host/model/prior_tables.hpp"

namespace heatbath {

/// Adam (Kingma and Ba, 2015) on a prior. Each matrix is D B' B D, which keeps it positive
/// definite; the diagonal D grows with frequency, which evens out the steps.
class PriorOptimizer {
 public:
  explicit PriorOptimizer(std::uint64_t seed);

  [[nodiscard]] Prior prior() const;

  /// `contrast` is the statistics of the data less those of the model's draws, per clique, and
  /// `share` how much of the training is done.
  void step(const CliqueStatistics& contrast, double share);

 private:
  struct Variable {
    double value = 0;
    double mean_gradient = 0;
    double mean_square = 0;
  };
  struct Orbit {
    std::array<std::array<Variable, kPriorOrder>, kPriorOrder> factor;
    std::array<Variable, clique::kScales> log_weights;
  };

  void descend(Variable& variable, double gradient, double rate) const;

  std::array<Orbit, clique::kOrbits> orbits_;
  double mean_bias_ = 1;  ///< The weight that the running means still give to their start at 0.
  double square_bias_ = 1;
};

}  // namespace heatbath
