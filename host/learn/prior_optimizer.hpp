#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "heatbath/prior.hpp"
#include "host/learn/clique_statistics.hpp"
#include "host/model/prior_tables.hpp"

namespace heatbath {

/// Adam (Kingma and Ba, 2015) on a prior. Each matrix is D B' B D, which keeps it positive
/// definite; the diagonal D grows with frequency, which evens out the steps.
class PriorOptimizer {
 public:
  /// Starts on a grey mixture.
  explicit PriorOptimizer(std::uint64_t seed);

  /// Goes on to a colour mixture, in which luma and chroma start as grey has ended.
  void add_chroma();

  [[nodiscard]] Prior::Mixture mixture() const;

  /// `contrast` is the statistics of the data less those of the model's draws, per clique, and
  /// `share` how much of the training is done.
  void step(const CliqueStatistics& contrast, double share);

 private:
  struct Variable {
    double value = 0;
    double mean_gradient = 0;
    double mean_square = 0;
  };
  using Factor = std::array<std::array<Variable, kPriorOrder>, kPriorOrder>;
  struct Orbit {
    std::vector<Factor> factors;
    std::vector<Variable> log_weights;
  };

  static std::vector<double> matrix_of(const Factor& factor);
  void descend(Factor& factor, const CliqueStatistics::Scatter& scatter, double rate) const;
  void descend_links(const std::vector<float>& pairs, double rate);
  void descend(Variable& variable, double gradient, double rate) const;

  std::array<Orbit, clique::kOrbits> orbits_;
  std::vector<Variable> links_ = std::vector<Variable>(link::kStrengths);
  double mean_bias_ = 1;  ///< The weight that the running means still give to their start at 0.
  double square_bias_ = 1;
};

}  // namespace heatbath
